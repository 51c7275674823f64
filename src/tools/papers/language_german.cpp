#include "tools/papers/languages.h"

namespace deskgate::tools::papers {

Language german() {
  using enum Term;
  Language language{.code = "deu",
                    .day_first = true,
                    .common =
                        "der|die|das|und|fur|mit|von|vom|sie|ihre?|rechnung|betrag|summe|mwst|buchungstag|"
                        R"(verwendungszweck|gultig|bis|\w*versicherung|mieter|kontostand)",
                    .months = {"januar|janner", "februar", "marz|maerz|mrz", "april", "mai", "juni", "juli",
                               "august", "september", "oktober|okt", "november", "dezember|dez"},
                    .counts = "ein|zwei|drei|vier|funf|sechs"};
  language.terms = {
      {passport, "reisepass"},
      {id_card, "personalausweis|identitatskarte|aufenthaltstitel"},
      {licence, "fuhrerschein"},
      {identity_signs,
       "vornamen?|staatsangehorigkeit|geburts(?:tag|datum|ort)|gultig bis|behorde|"
       "ausstellungsdatum"},
      {insurance, R"(\w*versicherung(?:sschein|spolice|svertrag)?)"},
      {insurance_signs, R"(versicherungs(?:nehmer|nummer|summe|beginn|schutz|dauer)|versicherer|\w*beitrag|)"
                        "selbstbeteiligung|ablauf"},
      {lease, R"(\w*mietvertrag)"},
      {lease_signs, R"(vermieter(?:in)?|mieter(?:in)?|\w*miete|kaution|mietverhaltnis|nebenkosten)"},
      {warranty, "garantie(?:karte|schein|urkunde|zertifikat)?"},
      {warranty_signs, "seriennummer|kaufdatum|mangel|reparatur|modell|garantiezeit|gultig bis"},
      {invoice, R"(\w*rechnung|rechnungs-?(?:nummer|nr|datum|korrektur)|liquidation)"},
      {receipt, "quittung|kassen(?:bon|beleg|zettel)|(?:kauf|kunden)beleg"},
      {credit_note, "gutschrift|stornorechnung"},
      {purchase_signs,
       R"(\w*summe|gesamt\w*|mwst|ust|umsatzsteuer|netto|brutto|bar|ruckgeld|gegeben|vielen dank|)"
       "rechnungsbetrag|zu zahlen"},
      {no_purchase,
       "angebot|kostenvoranschlag|lieferschein|auftragsbestatigung|mahnung|zahlungserinnerung|"
       "(?:gehalts|lohn|entgelt|bezuge|verdienst)abrechnung|berechnung"},
      {tax_form,
       R"((?:ausdruck der elektronischen )?\w*steuer(?:bescheinigung|bescheid|erklarung)|bescheid fur \d{4}|lohnausweis)"},
      {tax_signs,
       "finanzamt|(?:einkommen|lohn|kirchen|kapitalertrag)steuer|solidaritatszuschlag|"
       "steuernummer|identifikationsnummer|bruttoarbeitslohn|arbeitgeber"},
      {grand_total,
       "(?:gesamt|rechnungs|brutto|end)(?:betrag|summe)|(?:summe|gesamt) (?:brutto|"
       R"(inkl\.? (?:mwst|ust)))"},
      {total, "summe|gesamt(?:preis)?"},
      {amount_due, "zu (?:be)?zahlen(?:der betrag)?|zahl(?:ungs)?betrag|offener betrag"},
      {amount, "betrag"},
      {subtotal, "zwischensumme|netto(?:betrag|summe)"},
      {no_total, "netto|ohne|zzgl|exkl|positionen|artikel|(?:zu|ab)schlage|enthalt|enthaltene?|davon"},
      {tax, "mwst|ust|(?:umsatz|mehrwert)steuer|steuerbetrag"},
      {discount, "rabatt|nachlass|gutschein"},
      {included, "inkl|inklusive|einschl|mit"},
      {rounding, "rundung|gerundet"},
      {arrears, "saldovortrag|ruckstand"},
      {tip, "trinkgeld"},
      {tendered, "bar|gegeben|geg|ec|girocard|karte(?:nzahlung)?"},
      {change, "(?:ruck|wechsel|retour)geld|zuruck"},
      {issue_date,
       R"((?:rechnungs|beleg|ausstellungs|kauf)-?datum|\w*(?:rechnung|gutschrift)\w* .{0,50}vo[mn])"},
      {date, "datum|den"},
      {service_date, "leistungs-?datum"},
      {other_date, R"(fallig\w*|zahlbar|bis|(?:liefer|bestell|leistung|auftrag)\w*)"},
      {expiry,
       "gultig bis|ablauf(?:datum)?|(?:vertrags|versicherungs|miet|garantie)ende|endet am|"
       "befristet bis(?: zum)?|garantie bis"},
      {until, "bis"},
      {period, "(?:versicherungs|vertrags|miet)(?:dauer|zeit|zeitraum)|laufzeit"},
      {start_date, "kaufdatum|gekauft am"},
      {years, "jahren?|jahr"},
      {months, "monaten?"},
      {tax_year, R"((?:steuer|kalender)jahr|veranlagungszeitraum|\w*(?:bescheid|bescheinigung|)"
                 "erklarung)(?: fur)?"},
      {seller, "verkaufer|rechnungssteller|verkauft von"},
      {buyer, R"(kunde|kaufer|(?:rechnungs|liefer)(?:adresse|anschrift)|\w*empfanger)"},
      {payer, "arbeitgebers?"},
      {authority, "finanzamt [a-z-]+"},
      {company, "gmbh|ag|kg|ohg|ug|gbr"},
      {reference, "(?:rechnungs?|beleg|bon)[ -]?(?:nummer|nr)"},
      {booking_column, "buchung(?:stag|sdatum)?|(?:beleg|umsatz|transaktions|wertstellungs)?datum"},
      {amount_column, "(?:buchungs)?betrag|umsatz|brutto"},
      {debit_column, "soll|belastung|ausgang|ausgaben?"},
      {credit_column, "haben|gutschrift|eingang|einnahmen?"},
      {currency_column, "wa?e?hrung"},
      {payee_column, ".*(?:empfae?nger|begue?nstigter|auftraggeber|zahlungsbeteiligter).*"},
      {description_column, R"(verwendungszweck|buchungstext|\w*beschreibung|text|vorgang)"},
      {balance_column, "saldo|kontostand"},
      {debit_mark, "s|soll"},
      {credit_mark, "h|haben"},
      {unbooked, "(?:umsatz )?vorgemerkt"},
      {balance_row, "(?:anfangs|end)saldo|(?:alter |neuer )?kontostand|summe|ubertrag"},
      {statement, "konto-?auszug|kreditkartenabrechnung"},
      {statement_signs,
       "kontostand|(?:alter|neuer) "
       "(?:saldo|kontostand)|buchung(?:stag)?|wert(?:stellung)?|lastschrift|uberweisung|soll|haben"},
      {opening_balance,
       "alter (?:konto)?(?:stand|saldo)|anfangs(?:saldo|bestand)|saldovortrag|kontostand am"},
      {closing_balance, "neuer (?:konto)?(?:stand|saldo)|(?:end|schluss)(?:saldo|bestand)|kontostand am"},
  };
  return language;
}

}  // namespace deskgate::tools::papers
