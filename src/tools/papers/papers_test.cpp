#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "tools/papers/money.h"
#include "tools/papers/readers.h"

namespace deskgate::tools::papers {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

// Every field that is set, on one line.
std::string summary_of(const Paper& paper) {
  std::string line(paper.kind ? name_of(*paper.kind) : "none");
  for (const std::string& field :
       {paper.expires, paper.year > 0 ? std::to_string(paper.year) : "", paper.issuer}) {
    if (!field.empty()) line += " " + field;
  }
  for (const Expense& one : paper.expenses)
    line += fmt::format(" [{} {} {} {}]", one.date, decimal(one.total), one.currency, one.merchant);
  return paper.doubt.empty() ? line : line + " ? " + paper.doubt;
}

void expect_all(const Cases& cases) {
  for (const auto& [text, summary] : cases) {
    const Paper paper = recognise({.text = text});
    EXPECT_EQ(summary_of(paper), summary) << text;
    EXPECT_EQ(paper_from(to_json(paper)), paper);
  }
}

TEST(Money, IsReadExactlyOrNotAtAll) {
  const Cases cases{{"1,234.56", "1234.56"},
                    {"1.234,56 €", "1234.56"},
                    {"1 234,5", "1234.50"},
                    {"chf 1'234.50", "1234.50"},
                    {"-$0.07", "-0.07"},
                    {"(12.00)", "-12.00"},
                    {"12,50-", "-12.50"},
                    {"12,-", "12.00"},
                    {"$1,234", "1234.00"},
                    {"1.234", "1234.00"},
                    {"1,23,456.00", "123456.00"},
                    {"5.5000", "5.50"},
                    {"1.2345", ""},
                    {"1.234.56", ""},
                    {"4111111111111111", ""},
                    {"soon", ""}};
  for (const auto& [text, wanted] : cases)
    EXPECT_EQ(amount_of(text) ? decimal(*amount_of(text)) : "", wanted) << text;
  EXPECT_EQ(amount_of("12.500", '.'), 1250);
  EXPECT_THAT(amounts_in("3 x 1.50a 19.00% on 01.02.2024 ---4.50 $1u.50 or €7"),
              testing::ElementsAre(150, 450, 700));
  EXPECT_EQ(currency_in("$5", "all prices in cad"), "CAD");
}

TEST(Dates, AreReadInEveryLanguageAndNeverGuessed) {
  const Cases cases{{"2024-03-04t10:00", "2024-03-04"},
                    {"04.03.24", "2024-03-04"},
                    {"4 march 2024", "2024-03-04"},
                    {"mar 4th, 2024", "2024-03-04"},
                    {"4. marz 2024", "2024-03-04"},
                    {"1er aout 2024", "2024-08-01"},
                    {"4 de marzo de 2024", "2024-03-04"},
                    {"04 mrt/mar 24", "2024-03-04"},
                    {"04-mar-24", "2024-03-04"},
                    {"20240304", "2024-03-04"},
                    {"03/03/2024", "2024-03-03"},
                    {"03/04/2024", ""},
                    {"03/04/2024 25/12/2023", "2024-04-03"},
                    {"03/04/2024 12/25/2023", "2024-03-04"},
                    {"03/04/2024 12/25/2023 25/12/2023", ""},
                    {"03/04/2024 facture", "2024-04-03"},
                    {"03/04/2024 austin, tx 78701", "2024-03-04"},
                    {"2024-03-04 25/12/2023", "2024-03-04"}};
  for (const auto& [text, wanted] : cases) EXPECT_EQ(Dates(text, text).in(text).at(0).iso, wanted) << text;
  EXPECT_TRUE(Dates("", "").in("31.02.2024 2024-13-01").empty());
  EXPECT_EQ(months_after("2024-01-31", 13), "2025-02-28");
}

TEST(Purchases, GiveTotalDateAndMerchant) {
  expect_all({
      {"Birch & Pine Ltd\nINVOICE\nInvoice no: A-17\nDue date: 30 April 2024\nDate: 4 March 2024\nSubtotal "
       "£100.00\nVAT £20.00\nTotal £120.00",
       "invoice [2024-03-04 120.00 GBP Birch & Pine Ltd]"},
      {"Mu\u0308ller Bau GmbH\nRechnung Nr. 7 vom 04.03.2024\nSumme netto 1.000,00\u00a0€\nGesamtbetrag "
       "1.190,00 €",
       "invoice [2024-03-04 1190.00 EUR Müller Bau GmbH]"},
      {"Facture\nVendeur : L’Épi d’or – Lyon\nDate de facture   Échéance\n03/04/2024        "
       "03/05/2024\nTotal HT 10,00 €\nTotal TTC 12,00 €",
       "invoice [2024-04-03 12.00 EUR L’Épi d’or]"},
      {"Factura\nProveedor\nTalleres Sol\nFecha: 4 de marzo de 2024\nIVA 21,00\nImporte total\n121,00 EUR",
       "invoice [2024-03-04 121.00 EUR Talleres Sol]"},
      {"Fietsen Jansen\nFactuur\nOrder\tFactuurdatum\n12\t4-3-2024\nTotaal € 100,00\nBTW € 21,00\nTe betalen "
       "€ 121,00",
       "invoice [2024-03-04 121.00 EUR Fietsen Jansen]"},
      {"Corner Cafe\n2024-03-04 09:15\nTax 0.30\nTOTAL $3.30   Cash $5.00\nChange 1.70",
       "receipt [2024-03-04 3.30 USD Corner Cafe]"},
      {"Credit note\nBill to\nBuyer Inc\n2024-03-04\nreturn by 2024-04-04\na\nb\nc\nSeller Co Inc\nTotal "
       "$8.00",
       "invoice [2024-03-04 -8.00 USD Seller Co Inc]"},
      {"Bill to\nAnn Lee\nInvoice\n2024-03-04\nItem   Total\nInk    2.00\nAmount due 9.00",
       "invoice [2024-03-04 9.00  ]"},
  });
}

TEST(Purchases, HaveNoTotalUnlessTheSumsAgree) {
  const Cases cases{{"Total 100.00\nTip 15.00\nTotal 115.00", "115.00"},
                    {"Total 60.00\nTotal 41.00\nTotal 101.00", "101.00"},
                    {"Total 100.00\nDeposit 30.00\nBalance due 70.00", "100.00"},
                    {"Total 100.00\nDiscount -10.00\nAmount due 90.00", "90.00"},
                    {"Total 100.00\nVAT 7.00\nVAT 3.00\nAmount due 110.00", "110.00"},
                    {"Total 5.00\nBalance due 0.00", "5.00"},
                    {"Total (VAT included) 5.00\nTotal VAT 1.00\nTotal savings 9.00", "5.00"},
                    {"Total 100.00\nTotal 73.00", ""},
                    {"Total 100.00\nDiscount 10.00\nTotal 90.00", "90.00"},
                    {"Total 100.00\nDiscount 4.00\nTotal 90.00", ""},
                    {"Total 7.72\nRounding -0.02\nTotal 7.70", "7.70"},
                    {"Total 7.72\nRounding -0.02\nAmount due 7.70", "7.70"},
                    {"Total 7.72\nRounded 7.70", "7.70"},
                    {"Total 7.72\nRounding -0.02\nCash 10.00\nChange 2.30", "7.70"},
                    {"Total 10.60\nTotal  10.00  0.60\nTotal 6% 4.00", "10.60"},
                    {"Total  10.60  10.00  0.60", "10.60"},
                    {"Subtotal 20.40\nCash 50.00\nChange 29.60", "20.40"},
                    {"Subtotal 20.40\nVisa 20.40\nTip", ""},
                    {"Grand total 9.00\nTotal 8.00\nCash 10.00\nChange 2.00", "8.00"},
                    {"Total 17.93\nGST 1.07\nCash 19.00", "19.00"},
                    {"Total 18.00\nCash 20.00\nChange 7.00", ""},
                    {"Total 50.00\nGift 20.00\nVisa 30.00", "50.00"},
                    {"Subtotal 52.00\nTotal 3.12", ""},
                    {"Subtotal 52.00\nCoupon 40.00\nTotal 12.00", "12.00"},
                    {"Total 110.00\nPrevious balance 500.00\nTotal due 610.00", "110.00"},
                    {"Previous balance 500.00\nAmount due 610.00", ""},
                    {"Previous balance 500.00\nPayment -500.00\nAmount due 110.00", "110.00"},
                    {"VAT 1.00\nNet total 6.00", "6.00"},
                    {"Net total 5.00\nVAT 1.00", ""},
                    {"Item    Gross amount\nInk     2.00\nPen     3.00", ""},
                    {"Total 50.00\nOld debt 30.00\nAmount due 80.00", ""},
                    {"Amount: 4.00", "4.00"},
                    {"Amount: 4.00\nVAT 1.00", ""},
                    {"Total [unclear]", ""}};
  for (const auto& [sums, total] : cases) {
    expect_all(
        {{"Invoice\nDate: 2024-03-04\n" + sums,
          total.empty() ? "invoice ? Its total is not certain." : "invoice [2024-03-04 " + total + "  ]"}});
  }
  expect_all({{"Invoice\nDate: 03/04/2024\nTotal $5.00", fmt::format("invoice ? {}", kAmbiguousDate)},
              {"Invoice\n2024-03-04\n2024-05-06\nTotal $5.00", "invoice ? Its date is not certain."}});
}

TEST(Purchases, InAScanMustBearTheirTotalOut) {
  const Cases cases{{"Total 12.87", "12.87"},
                    {"Tea 2.20\nEggs 9.50\nJam 1.17\nTotal 12.87", "12.87"},
                    {"Tea 2.20\nSubtotal 11.70\nTax 0.17\nTip 1.00\nTotal 12.87", "12.87"},
                    {"Subtotal 11.70\nTax 1.17\nTotal 72.87", ""}};
  for (const auto& [sums, total] : cases) {
    const Paper paper = recognise({.text = "Receipt\n2024-03-04\n" + sums, .scanned = true});
    EXPECT_EQ(paper.expenses.empty() ? "" : decimal(paper.expenses[0].total), total) << sums;
  }
}

TEST(Purchases, HaveTheirOwnDateAndNoOther) {
  expect_all({{"Receipt\nDate         Item\n2024-03-01   Room\nTotal ＥＵＲ ５.00\nDate: 2024-03-04",
               "receipt [2024-03-04 5.00 EUR ]"},
              {"Invoice\nNr. 1\nBestell-Datum: 01.03.2024\nBeleg-Datum: 04.03.2024\nTotal 5.00EUR",
               "invoice [2024-03-04 5.00 EUR ]"},
              {"Receipt\nNo. 1\nOrder 12  04/03/2024 10:15\nTotal RM5.00", "receipt [2024-03-04 5.00 MYR ]"},
              {"Receipt\nDate of service: 2024-03-04\nTotal 5.00", "receipt [2024-03-04 5.00  ]"},
              {"Receipt\nDate: 2178-03-04\nTotal 5.00", "receipt ? Its date is not certain."}});
}

TEST(Papers, AreNotSeenInWhatOnlyMentionsThem) {
  expect_all({{"Quotation\nDate: 2024-03-04\nVAT 1.00\nTotal $6.00\nAn invoice follows the work.", "none"},
              {"Packing list\n- passport\n- insurance\n- receipt for the tent", "none"},
              {"Thanks for the invoice that you sent me, of which the total looks right.", "none"},
              {"Total cash 5.00", "none"},
              {"Trip, 14 May 2025\nTotal 460.00 so far, in cash if we change the hotel", "none"},
              {"Get my W-2 from the employer", "none"},
              {std::string(6000, 'a'), "none"},
              {"", "none"}});
}

TEST(ElectronicInvoices, AreReadFromTheirData) {
  const std::string total = "X/SpecifiedTradeSettlementHeaderMonetarySummation/GrandTotalAmount: 12.5\n";
  const Paper paper = recognise(
      {.text = "Invoice\nTotal 99.00",
       .data = total +
               "X/ExchangedDocument/IssueDateTime/DateTimeString: 20240304\nX/InvoiceCurrencyCode: EUR\n"
               "X/SellerTradeParty/Name: Mühle AG\nX/IBANID: DE89370400440532013000"});
  EXPECT_EQ(summary_of(paper), "invoice [2024-03-04 12.50 EUR Mühle AG]");
  EXPECT_THAT(paper.sensitive, testing::ElementsAre(numbers::Kind::iban));
  expect_all({{total, "invoice ? Its date is not certain."},
              {"CreditNote/IssueDate: 2024-03-04\nCreditNote/CreditNoteTypeCode: "
               "381\nCreditNote/LegalMonetaryTotal/TaxInclusiveAmount: 3.00",
               "invoice [2024-03-04 -3.00  ]"}});
}

TEST(BankExports, GiveEveryRowWithSpendingPositive) {
  const std::string rows =
      "bank_export [2024-03-04 1234.50 EUR Corner Shop] [2024-03-25 -20.00 EUR Employer]";
  expect_all({
      {"Date,Description,Amount (EUR)\n2024-03-04,Corner Shop,\"-1,234.50\"\n2024-03-25,Employer,20", rows},
      {"Umsätze\nKonto;123\n\nBuchungstag;Empfänger;Betrag;Währung\n04.03.2024;Corner "
       "Shop;-1.234,50;EUR\n\n25.03.2024;Employer;20,00;EUR\n;Summe;1;\n",
       rows},
      {"Date\tLibellé\tDébit\tCrédit\n04/03/2024\tCorner Shop\t1 234,50 €\n25/03/2024\tEmployer\t\t20,00 "
       "€\n26/03/2024\tNote",
       rows},
      {"Datum;Naam;Af Bij;Bedrag (EUR)\n20240304;Corner Shop;Af;1234,50\n20240325;Employer;Bij;20,00", rows},
      {"Posting Date,Name,Memo,Amount EUR,Status\n03/04/2024,Me,=\"Corner "
       "Shop\",-1234.5,\n03/25/2024,Me,Employer,20,\n03/26/2024,Me,X,-1,Pending",
       rows},
      {"Date,Payee,Amount\n2024-03-04,\"A \"\"B\"\" "
       "C\",5.00\n2024-03-05,4111111111111111,6.00\n2024-03-06,Thank you,-11.00\n",
       "bank_export [2024-03-04 5.00  A \"B\" C] [2024-03-05 6.00  ] [2024-03-06 -11.00  Thank you]"},
      {"Date,Payee,Amount\n2024-03-04,A,-5.00\n2024-03-05,B,-1,234.00\n2024-03-06,C,lots",
       "bank_export [2024-03-04 5.00  A] ? Row 3 is left out: its date or sum cannot be read."},
      {"Date,Payee,Amount\n03/04/2024,A,-5.00", fmt::format("bank_export ? {}", kAmbiguousDate)},
      {"Date,Payee,Amount\n2024-03-04,A,-1.234",
       "bank_export ? Its sums do not show whether the point or the comma marks decimals."},
      {"Date,Payee,Amount\n2024-03-04,A,5",
       "bank_export ? It does not show which sums were spent and which received."},
      {"Date,Payee,Amount,Currency\n45355,A,-$5,CAD\n45356,B,,",
       "bank_export [2024-03-04 5.00 CAD A] ? Row 3 is left out: its date or sum cannot be read."},
      {"Date,Payee,Amount (EUR)\n2024-03-04,Corner Shop,1234.50 DR\n2024-03-25,Employer,20.00 CR", rows},
      {"Date,Payee,Amount,Currency\n2024-03-04,A,-5,RON\n2024-03-04,A,-6,ＥＵＲ",
       "bank_export [2024-03-04 5.00 RON A] [2024-03-04 6.00 EUR A]"},
      {"Date,Description,Card Member,Amount\n2024-03-04,A,Me,5\n2024-03-05,B,Me,6\n2024-03-06,A,Me,-5",
       "bank_export [2024-03-04 5.00  A] [2024-03-05 6.00  B] [2024-03-06 -5.00  A]"},
      {"04/03/2024,Corner Shop,\"-€1,234.50\"\n\n25/03/2024,Employer,€20.00\n", rows},
      {"2024-03-04,-3.50,frost\n2024-03-05,cloudy,2.00", "none"},
      {"[Sheet: May]\nDate\tName\tAmount EUR\n2024-03-04\tCorner Shop\t-1234.50\n[Sheet: "
       "Notes]\n2024\tx\t-1\n[Sheet: June]\n"
       "Date\tName\tAmount EUR\nDebit EUR\tCredit\tDate\tName\n\t20\t2024-03-25\tEmployer",
       rows},
      {"Date,Weight,Amount\n2024-03-04,70,-5", "none"},
  });
}

TEST(BankData, IsReadInEachFormat) {
  const std::string rows = "bank_export [2024-03-04 1234.50 EUR A & B] [2024-03-25 -20.00 EUR Employer]";
  const auto camt = [](const char* sum, const char* direction, const char* status, const char* date,
                       const char* more) {
    return fmt::format(
        "{0}Amt: {1}\n{0}Amt/@Ccy: EUR\n{0}CdtDbtInd: {2}\n{0}Sts/Cd: {3}\n{0}BookgDt/Dt: {4}\n{0}{5}\n",
        "Document/BkToCstmrStmt/Stmt/Ntry/", sum, direction, status, date, more);
  };
  expect_all({
      {"OFXHEADER:100\n<OFX><CURDEF>EUR\n<STMTTRN><DTPOSTED>20240304120000[-5:EST]<TRNAMT>-00000001234.500<"
       "NAME>A &amp; B\n"
       "<STMTTRN><DTPOSTED>20240325</DTPOSTED><TRNAMT>20,00</TRNAMT><MEMO><![CDATA[Employer]]></MEMO>",
       rows},
      {"<OFX><STMTTRN><TRNAMT>-1.00", "bank_export ? A booking is left out: its date or sum cannot be read."},
      {camt("1234.5", "DBIT", "BOOK", "2024-03-04", "NtryDtls/TxDtls/RltdPties/Cdtr/Pty/Nm: A & B") +
           camt("9", "DBIT", "PDNG", "2024-03-05", "") +
           camt("20", "CRDT", "BOOK", "2024-03-25", "AddtlNtryInf: Employer"),
       rows},
      {":20:X\n:60F:C240301EUR5000,\n:61:2403040304DR1234,5NMSC\n:86:005?20Bill?32A \n& "
       "B?34\n:61:240325C20,NTRF\n:86:Employer\n:62F:C240331EUR3785,50",
       rows},
  });
}

TEST(Statements, CountOnlyIfTheirRowsLeadToTheClosingBalance) {
  const std::string rows = "bank_export [2024-12-18 58.45 USD Market] [2025-01-06 -100.00 USD Payroll]";
  const auto account = [](const std::string& table, const char* closing = "241.55") {
    return fmt::format(
        "Account statement\nJanuary 14, 2025\nBeginning balance $200.00\n{}\nEnding balance {}", table,
        closing);
  };
  expect_all({
      {account("12/18  Market  -58.45\n01/06  Payroll  100.00"), rows},
      {account("Dec 18  Market  58.45  141.55\nJan 6  Payroll  100.00  241.55"), rows},
      {account("Withdrawals\n12/18/24  Market  58.45\nTotal  58.45\nDeposits\n01/06/25  Payroll  100.00"),
       rows},
      {account("Date    Details   Paid out   Paid in   Balance\n18 Dec  Market\n        Leeds        58.45   "
               "           141.55\n"
               "                                        141.55\n6 Jan   Payroll                100.00"),
       rows},
      {"Card statement\n14 January 2025\nPrevious balance $200.00\nNew balance $158.45\nMinimum payment "
       "$25.00\n"
       "12/18  Market  58.45\n01/06  Payroll  100.00 CR",
       rows},
      {"Kontoauszug vom 31.03.2025 in EUR\nalter Saldo  10,00 S    neuer Saldo  45,05 H\n03.03.  04.03.  "
       "Lastschrift  44,95 S\n28.03.  28.03.  Lohn  100,00+\n28.03.  45,05",
       "bank_export [2025-03-03 44.95 EUR Lastschrift] [2025-03-28 -100.00 EUR Lohn]"},
      {"Relevé de compte du 31/01/2025\nDate   Opérations     Débit     Crédit\nAncien solde          10,00\n"
       "23.01  Virement                 50,00\nNouveau solde                   40,00",
       "bank_export [2025-01-23 -50.00  Virement]"},
      {"Bank statement\nOpening balance 5.00\n18 Dec  Market  -1.00\nClosing balance 4.00",
       fmt::format("bank_export ? {}", kAmbiguousDate)},
      {account("12/18  Market  -58.45"),
       "bank_export ? Its rows do not lead from its opening balance to its closing one."},
      {account("01/06  Market  -58.45", "141.55"), fmt::format("bank_export ? {}", kAmbiguousDate)},
  });
}

TEST(PersonalPapers, GiveTheirExpiry) {
  expect_all({
      {"P<UTOERIKSSON<<ANNA<<<\nL898902C36UT07408122F12O4159ZE184226B<<<<<10", "passport 2012-04-15"},
      {"I<UTOD231458907<<<<<<<<<<<<<<<\n7408122F1204159UTO<<<<<<<<<<<6", "id_card 2012-04-15"},
      {"I<UTO<<\n7408122F1304159UTO<<<<<<<<<<<6",
       "id_card ? The expiry date in its machine-readable zone fails its check."},
      {"a << b\n7408121F1304159UTO<<<<<<<<<<<6", "none"},
      {"PASSPORT\nSurname: Lee\nDate of issue     Date of expiry\n16 APR 2021       15 APR 2031",
       "passport 2031-04-15"},
      {"FÜHRERSCHEIN\n4a. 01.02.2020\n4b. 31.01.2035", "licence 2035-01-31"},
      {"STATE\nCLASS C  SEX M  HGT 5-08  DOB 01/26/1980\nEXP 03/04/2030", "licence 2030-03-04"},
      {"Home insurance\nPolicy number: 12\nPolicy period: 1 May 2026 to 30 April 2027",
       "insurance 2027-04-30"},
      {"Huurovereenkomst\nVerhuurder en huurder\nEinddatum: 1 mei 2027", "lease 2027-05-01"},
      {"Warranty\nDate of purchase: 2025-02-10\nThis product is covered for 2 years", "warranty 2027-02-10"},
      {"Warranty\nDate of purchase: 2025-02-10\nProduct: 2 years, battery: 6 months",
       "warranty ? No expiry date was found in it."},
      {"Warranty\nPurchase date: 2025-02-10\nThe product has two years, not many years",
       "warranty 2027-02-10"},
      {"Mietvertrag\nDas Mietverhältnis beginnt am 01.10.2024 und endet\nam 30.09.2027.", "lease 2027-09-30"},
      {"Insurance\nInsured from 15 March 2025 to 23:59 on\n14 March 2026", "insurance 2026-03-14"},
      {"DRIVER LICENSE\nCLASS C\nEXP 08/1 3/2030", "licence 2030-08-13"},
      {"Lease\nTenant: A\nEnd date: 03/04/2027", fmt::format("lease ? {}", kAmbiguousDate)},
      {"Lease\nTenant: A\nEnd date: 2027-03-04\nExpires 2028-03-04", "lease ? It has several expiry dates."},
  });
  EXPECT_EQ(in_words(Kind::tax_form), "Tax form");
}

TEST(TaxForms, GiveYearAndIssuer) {
  expect_all({
      {"Form 1099-INT (Rev. January 2022)\nPAYER'S name, street address    OMB No. 1545-0112\nand telephone "
       "no.\nFirst Bank                      2023\nSent 31 January 2024",
       "tax_form 2023 First Bank"},
      {"Finanzamt Köln-Süd\nBescheid für 2022 über Einkommensteuer\n", "tax_form 2022 Finanzamt Köln-Süd"},
      {"Jaaropgaaf 2024\nWerkgever: Kaas B.V.\nLoonheffing 100", "tax_form 2024 Kaas B.V."},
      {"Form W-2\nWages of the employer\n2021 2022", "tax_form ? Its tax year is not certain."},
  });
}

TEST(Names, NeverHoldANumberHoweverItIsSpaced) {
  std::mt19937 random(7);
  const std::array pieces{"Shop", "7", "41", "4111", " ", " ", "-", "٤", "\t"};
  const RE2 digit(R"(\pN)");
  for (int round = 0; round < 500; ++round) {
    std::string text;
    while (text.size() < 40) text += pieces.at(random() % pieces.size());
    EXPECT_LE(matches(name_from(text), digit).size(), 3U) << text;
  }
  EXPECT_EQ(name_from("7-Eleven 4111 1111"), "7-Eleven");
}

TEST(Labels, AreBoundedInNumber) {
  std::string text;
  for (int line = 0; line < 1000; ++line) text += "total\n";
  EXPECT_EQ(labels_in(lines_of(text), Term::total).size(), 200U);
}

}  // namespace
}  // namespace deskgate::tools::papers
