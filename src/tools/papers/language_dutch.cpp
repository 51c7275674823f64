#include "tools/papers/languages.h"

namespace deskgate::tools::papers {

Language dutch() {
  using enum Term;
  Language language{
      .code = "nld",
      .day_first = true,
      .common =
          R"(het|een|van|voor|uw|op|factuur|bedrag|btw|totaal|omschrijving|rekening|geldig|bij|\w*verzekering|huurder)",
      .months = {"januari", "februari", "maart|mrt", "april", "mei", "juni", "juli", "augustus", "september",
                 "oktober", "november", "december"},
      .counts = "een|twee|drie|vier|vijf|zes"};
  language.terms = {
      {passport, "paspoort"},
      {id_card, "identiteits(?:kaart|bewijs)|verblijfsdocument"},
      {licence, "rijbewijs"},
      {identity_signs,
       "voornamen|nationaliteit|geboorte(?:datum|plaats)|geslacht|geldig tot|afgifte|"
       "documentnummer"},
      {insurance, R"(\w*verzekering|polisblad)"},
      {insurance_signs, "polisnummer|verzekerde|verzekeraar|verzekeringnemer|premie|eigen risico|dekking"},
      {lease, "huur(?:overeenkomst|contract)"},
      {lease_signs, "verhuurder|huurder|huurprijs|waarborgsom|borg|gehuurde"},
      {warranty, "garantie(?:bewijs|certificaat)"},
      {warranty_signs, "serienummer|aankoopdatum|gebreken|reparatie|geldig tot"},
      {invoice, "(?:factuur|nota)(?:nummer|datum)?"},
      {receipt, "kassabon|kwitantie|aankoopbewijs"},
      {credit_note, "credit(?:nota|factuur)"},
      {purchase_signs, R"((?:sub)?totaal\w*|btw|contant|pin|wisselgeld|bedankt|te betalen)"},
      {no_purchase, "offerte|pakbon|orderbevestiging|herinnering|aanmaning|loonstrook"},
      {tax_form,
       "jaaropga(?:af|ve)|(?:aangifte|aanslag) inkomstenbelasting|(?:voorlopige|"
       "definitieve) aanslag"},
      {tax_signs, R"(belastingdienst|loonheffing\w*|inkomstenbelasting|fiscaal loon|verzamelinkomen|bsn|)"
                  "werkgever"},
      {grand_total, R"(factuur ?(?:totaal|bedrag)|totaal(?:bedrag)? \(?incl(?:usief)?\.? btw|eindtotaal)"},
      {total, "totaal(?:bedrag|prijs)?"},
      {amount_due, "(?:totaal )?te (?:betalen|voldoen)"},
      {amount, "bedrag"},
      {subtotal, "subtotaal"},
      {no_total, "exclusief|artikelen|waarvan"},
      {tax, "btw"},
      {discount, "korting"},
      {included, "inclusief"},
      {rounding, "afronding|afgerond"},
      {arrears, "openstaand saldo"},
      {tip, "fooi"},
      {tendered, "contant|pin(?:nen)?|betaald"},
      {change, "wisselgeld|terug"},
      {issue_date, "(?:factuur|nota) ?datum|aankoopdatum"},
      {other_date, "verval|levering|bestel"},
      {expiry,
       "geldig (?:tot(?: en met)?|t/m)|einddatum|(?:contract)?vervaldatum|eindig(?:t|end) op|verloopt op"},
      {until, "tot|t/m"},
      {period, "looptijd|(?:verzekerings|huur)periode"},
      {start_date, "aankoopdatum"},
      {years, "jaar"},
      {months, "maanden"},
      {tax_year, "belastingjaar|jaaropga(?:af|ve)|inkomstenbelasting|aanslag"},
      {seller, "verkoper|leverancier|verkocht door"},
      {buyer, R"(klant|(?:factuur|aflever)adres|t\.a\.v)"},
      {payer, "werkgever|inhoudingsplichtige"},
      {authority, "belastingdienst"},
      {company, R"(b\.v|bv|n\.v|vof)"},
      {reference, "factuur ?(?:nummer|nr)|bonnummer"},
      {booking_column, "(?:transactie|boek(?:ings)?)datum|datum verrichting"},
      {amount_column, "(?:transactie)?bedrag"},
      {debit_column, "af|debet"},
      {credit_column, "bij"},
      {currency_column, "munt(?:soort)?|valuta"},
      {payee_column, "naam.*|tegenpartij|handelaar"},
      {description_column, "omschrijving.*|mededelingen?"},
      {debit_mark, "af|debet"},
      {credit_mark, "bij"},
      {balance_row, "(?:begin|eind)saldo"},
      {statement, "(?:rekening|bank)?afschrift|rekeninguittreksel"},
      {statement_signs, "(?:begin|eind|vorig |nieuw )saldo|(?:af|bij)geschreven|incasso|overboeking"},
      {opening_balance, "beginsaldo|vorig saldo"},
      {closing_balance, "eindsaldo|nieuw saldo"},
  };
  return language;
}

}  // namespace deskgate::tools::papers
