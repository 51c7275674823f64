#include "tools/papers/vocabulary.h"

namespace deskgate::tools::papers {
namespace {

using enum Term;

// A word that an earlier language has too need not be repeated.
Language english() {
  Language language{
      .code = "eng",
      .day_first = false,
      .common = "the|and|of|for|your|you|to|invoice|receipt|amount|due|tax|payment|debit|balance",
      .months = {"january|jan", "february|feb", "march|mar", "april|apr", "may", "june|jun", "july|jul",
                 "august|aug", "september|sept?", "october|oct", "november|nov", "december|dec"}};
  language.terms = {
      {passport, "passport"},
      {id_card, "(?:identity|identification|id) card|national id|residence permit|permanent resident card"},
      {licence, "driv(?:ing|er.?s?) ?licen[cs]e|learner.?s? permit"},
      {identity_signs,
       "surname|given names?|nationality|date of birth|dob|place of birth|sex|authority|"
       "date of issue|expir(?:y|es|ation)|exp|valid until|(?:passport|licen[cs]e|document|"
       "id) (?:no|number)|class|restrictions|endorsements|hgt|eyes|donor|4[ab]"},
      {insurance, "insurance|policy (?:schedule|declarations?)|declarations page"},
      {insurance_signs,
       "policy ?(?:number|no|holder|period)?|insured|insurer|premium|deductible|excess|"
       "cover(?:age)?|renewal|claim"},
      {lease, "lease|(?:tenancy|rental) (?:agreement|contract)"},
      {lease_signs, "landlord|tenants?|lessor|lessee|rent|deposit|premises|term"},
      {warranty, "warranty|guarantee"},
      {warranty_signs,
       "serial|defects?|repair|purchased?|model|product|covers?|covered|expires|valid until|"
       "warranty period"},
      {invoice, "invoice|(?:your|utility|electricity|energy|gas|water|phone) bill|billing statement"},
      {receipt, "receipt"},
      {credit_note, "credit (?:note|memo)|refund receipt"},
      {purchase_signs,
       "sub.?total|total|amount|cashier|cash|change|vat|tax|tip|thank you|visa|mastercard|paid|qty|"
       "bill(?:ed)? to|(?:amount|balance) due"},
      {no_purchase,
       "quot(?:e|ation)|estimate|pro.?forma|purchase order|delivery note|packing slip|"
       "pay.?(?:slip|stub)|(?:bank|account|card) statement|price list|budget|reminder"},
      {tax_form,
       "(?:form )?(?:109[589](?:-[a-z]{1,4})?|w-2g?|1040(?:-[a-z]{1,2})?|5498|p60|p45|p11d|"
       "sa100|sa302|t4a?)|wage and tax statement|(?:income )?tax (?:return|assessment|"
       "certificate|statement)|notice of assessment|end of year certificate"},
      {tax_signs,
       "internal revenue|irs|omb no|hmrc|hm revenue|tax year|tax withheld|tax deducted|taxable|"
       "taxpayer|payer.s|recipient.s|employer|wages|income|tin"},
      {grand_total,
       "grand total|invoice total|order total|total (?:for this invoice|invoice|paid|charged|"
       R"(gross|(?:amount )?\(?in(?:c|cl|cluding)\.? (?:vat|tax|gst))|gross (?:total|amount)|)"
       "invoice amount"},
      {total, "total(?: amount| price| charges| sale)?"},
      {amount_due,
       "(?:total )?(?:amount|balance) (?:due|payable|paid|charged)|total (?:due|payable|to pay)|"
       "to pay"},
      {amount, "amount"},
      {no_total,
       "sub|net|ex|excl|excluding|before|savings?|saved|items?|qty|quantity|points|weight|hours|"
       "tendered|line|shipping|previous"},
      {tax, "vat|tax(?:es)?|gst|hst"},
      {discount, "discount|coupon|voucher"},
      {issue_date,
       "(?:invoice|receipt|issue|bill|billing|purchase|transaction|statement) date|"
       "date (?:of (?:issue|invoice|purchase)|issued|paid)|issued(?: on)?|tax point"},
      {date, "dated?|paid on|(?:ordered|placed) on|order placed"},
      {other_date,
       "due|by|until|delivery|ship(?:ping|ped)?|order|service|expiry|birth|start|end|next|return|arrival|"
       "departure"},
      {expiry,
       "(?:date of )?expir(?:y|ation)(?: date)?|expires?(?: on)?|exp|valid (?:until|thru|"
       "through|to)|end(?:s| date|ing)(?: on)?|(?:end|terminates?) on|renewal date|4b"},
      {period,
       "(?:policy|cover(?:age)?|insurance|lease|warranty|rental) (?:period|term)|"
       "period of (?:insurance|cover)|term|valid from"},
      {start_date, "(?:purchase|start) date|date of purchase|purchased(?: on)?"},
      {years, "years?"},
      {months, "months?"},
      {tax_year, "(?:tax|calendar|assessment) year|for(?: the)? year|tax return"},
      {seller, "seller|sold by|vendor|supplier|merchant|issued by|service provider|bill from"},
      {buyer,
       "(?:bill(?:ed)?|ship|sold|invoice|deliver) to|(?:billing|shipping|delivery) address|"
       "customer|client|buyer|attn"},
      {payer, "(?:payer|employer|lender).?s name|employer|payer|issued by"},
      {authority, "internal revenue service|hm revenue (?:&|and) customs|hmrc|canada revenue agency"},
      {company, "inc|llc|ltd|limited|plc|corp|corporation|pty|llp"},
      {reference, "(?:invoice|receipt|transaction)(?: number| no| id)?|txn"},
      {booking_column, R"((?:transaction|trans\.?|booking|completed) ?date|date)"},
      {amount_column, "(?:transaction |billing )?amount|value"},
      {debit_column, "debits?(?: amount)?|withdrawals?(?: amount)?|(?:paid|money) out|outflow"},
      {credit_column, "credits?(?: amount)?|deposits?(?: amount)?|(?:paid|money) in|inflow"},
      {currency_column, "currency|ccy"},
      {payee_column,
       "payee(?: name)?|merchant(?: name)?|(?:partner|counter ?party)(?: name)?|name|beneficiary"},
      {description_column,
       "(?:transaction )?(?:description|details)(?: 1)?|narrative|memo|particulars|reference"},
      {balance_column, "(?:running ?)?bal(?:ance)?"},
      {debit_mark, "debit|dr|d|dbit|out|withdrawal"},
      {credit_mark, "credit|cr|c|crdt|in|deposit"},
      {unbooked, "pending|declined|reverted|failed|cancell?ed"},
      {balance_row,
       "(?:opening|closing|beginning|ending) balance.*|balance (?:brought|carried) forward|total"},
      {repayment, "thank you|autopay|payment received"},
  };
  return language;
}

Language german() {
  Language language{.code = "deu",
                    .day_first = true,
                    .common =
                        "der|die|das|und|fur|mit|von|vom|sie|ihre?|rechnung|betrag|summe|mwst|buchungstag|"
                        "verwendungszweck|gultig|bis",
                    .months = {"januar|janner", "februar", "marz|maerz|mrz", "april", "mai", "juni", "juli",
                               "august", "september", "oktober|okt", "november", "dezember|dez"}};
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
      {invoice, "(?:handels|beitrags|schluss|teil)?rechnung|rechnungs(?:nummer|nr|datum|korrektur)"},
      {receipt, "quittung|kassen(?:bon|beleg|zettel)|(?:kauf|kunden)beleg"},
      {credit_note, "gutschrift|stornorechnung"},
      {purchase_signs,
       R"(\w*summe|gesamt\w*|mwst|ust|umsatzsteuer|netto|brutto|bar|ruckgeld|gegeben|vielen dank|)"
       "rechnungsbetrag|zu zahlen"},
      {no_purchase,
       "angebot|kostenvoranschlag|lieferschein|auftragsbestatigung|mahnung|zahlungserinnerung|"
       "kontoauszug|(?:gehalts|lohn)abrechnung"},
      {tax_form, R"(\w*steuer(?:bescheinigung|bescheid|erklarung)|bescheid fur \d{4}|lohnausweis)"},
      {tax_signs,
       "finanzamt|(?:einkommen|lohn|kirchen|kapitalertrag)steuer|solidaritatszuschlag|"
       "steuernummer|identifikationsnummer|bruttoarbeitslohn|arbeitgeber"},
      {grand_total,
       "(?:gesamt|rechnungs|brutto|end)(?:betrag|summe)|(?:summe|gesamt) (?:brutto|"
       R"(inkl\.? (?:mwst|ust)))"},
      {total, "summe|gesamt(?:preis)?"},
      {amount_due, "zu zahlen(?:der betrag)?|zahlbetrag"},
      {amount, "betrag"},
      {no_total, "netto|ohne|zzgl|exkl|positionen|artikel|(?:zu|ab)schlage"},
      {tax, "mwst|ust|(?:umsatz|mehrwert)steuer|steuerbetrag"},
      {discount, "rabatt|nachlass|gutschein"},
      {issue_date, R"((?:rechnungs|beleg|ausstellungs|kauf)datum|\w*(?:rechnung|gutschrift) .{0,50}vom)"},
      {date, "datum|den"},
      {other_date, R"(fallig\w*|zahlbar|bis|lieferung|bestellung)"},
      {expiry,
       "gultig bis|ablauf(?:datum)?|(?:vertrags|versicherungs|miet|garantie)ende|endet am|"
       "befristet bis(?: zum)?|garantie bis"},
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
      {booking_column, "buchung(?:stag|sdatum)?|datum"},
      {amount_column, "betrag|umsatz"},
      {debit_column, "soll|belastung|ausgang|ausgaben?"},
      {credit_column, "haben|gutschrift|eingang|einnahmen?"},
      {currency_column, "wa?e?hrung"},
      {payee_column, ".*(?:empfae?nger|begue?nstigter|auftraggeber|zahlungsbeteiligter).*"},
      {description_column, "verwendungszweck|buchungstext|beschreibung"},
      {balance_column, "saldo|kontostand"},
      {debit_mark, "s|soll"},
      {credit_mark, "h|haben"},
      {unbooked, "(?:umsatz )?vorgemerkt"},
      {balance_row, "(?:anfangs|end)saldo|(?:alter |neuer )?kontostand|summe"},
  };
  return language;
}

Language french() {
  Language language{
      .code = "fra",
      .day_first = true,
      .common = "le|les|du|des|et|pour|votre|vous|au|facture|montant|tva|ttc|libelle|solde|jusqu",
      .months = {"janvier|janv", "fevrier|fevr?", "mars", "avril|avr", "mai", "juin", "juillet|juil",
                 "aout|aou", "septembre", "octobre", "novembre", "decembre"}};
  language.terms = {
      {passport, "passeport"},
      {id_card, "carte (?:nationale )?d.identite|titre de sejour"},
      {licence, "permis de conduire"},
      {identity_signs,
       "prenoms?|nationalite|(?:date|lieu) de naissance|sexe|autorite|delivrance|expiration|"
       "valable"},
      {insurance, "assurance"},
      {insurance_signs,
       "assuree?|assureur|souscripteur|cotisation|prime|franchise|garanties|police|echeance"},
      {lease, "bail|contrat de location"},
      {lease_signs, "bailleur|locataire|preneur|loyer|depot de garantie|logement"},
      {warranty, "(?:bon|certificat|carte) de garantie"},
      {warranty_signs, "numero de serie|achat|defauts?|reparation|modele|produit"},
      {invoice, "facture"},
      {receipt, "recu|ticket de caisse"},
      {credit_note, "(?:facture d.)?avoir"},
      {purchase_signs, "tva|ttc|ht|especes|rendu|merci|cb|a payer"},
      {no_purchase,
       "devis|bon de (?:commande|livraison)|releve de compte|bulletin de (?:paie|salaire)|"
       "relance"},
      {tax_form,
       "avis d.impo(?:t|sition)|declaration des? revenus|taxe (?:fonciere|d.habitation)|"
       "imprime fiscal"},
      {tax_signs,
       "finances publiques|(?:numero|revenu) fiscal|imposable|impot sur les? revenus?|"
       "prelevement a la source"},
      {grand_total, R"((?:montant )?total t\.?t\.?c|montant t\.?t\.?c|total general)"},
      {total, "montant total"},
      {amount_due, "(?:net|total|solde|reste|montant|somme) a (?:payer|regler)"},
      {amount, "montant"},
      {no_total, R"(sous|ht|h\.t|hors|articles?)"},
      {tax, "tva"},
      {discount, "remise|reduction"},
      {issue_date,
       "date (?:de (?:la )?factur(?:e|ation)|d.emission|d.achat|de l.avoir)|(?:facture|"
       "avoir) .{0,40}du|emise? le"},
      {date, "le"},
      {other_date, "jusqu|echeance|livraison|commande|limite|avant"},
      {expiry,
       "date d.expiration|expire le|(?:valable|valide) jusqu.au|date de fin|prend(?:ra)? fin le|"
       "fin (?:du bail|du contrat|de garantie)"},
      {period, "periode(?: de (?:validite|garantie)| d.assurance)?|valable du|duree"},
      {start_date, "date d.achat|achete le"},
      {years, "ans?"},
      {months, "mois"},
      {tax_year, "revenus(?: de(?: l.annee)?)?|annee"},
      {seller, "vendeur|vendu par|fournisseur|emetteur"},
      {buyer, "adresse de (?:livraison|facturation)|facture a|destinataire"},
      {payer, "employeur"},
      {authority, "direction generale des finances publiques"},
      {company, R"(sarl|sas|sasu|eurl|s\.a)"},
      {reference, "(?:facture|ticket)(?: n| no| numero)?"},
      {booking_column, "date (?:d.|de l.)?operation|date de comptabilisation|date comptable"},
      {amount_column, "montant"},
      {currency_column, "devise|monn(?:aie)?"},
      {payee_column, "beneficiaire|tiers"},
      {description_column, "libelle.*"},
      {balance_column, "solde"},
      {unbooked, "en attente"},
      {balance_row, "(?:ancien|nouveau) solde|solde (?:initial|final|au .*)"},
  };
  return language;
}

Language spanish() {
  Language language{
      .code = "spa",
      .day_first = true,
      .common = "el|los|las|del|por|para|con|su|factura|fecha|importe|iva|concepto|gracias|hasta",
      .months = {"enero|ene", "febrero", "marzo", "abril|abr", "mayo", "junio", "julio", "agosto|ago",
                 "septiembre|setiembre", "octubre", "noviembre", "diciembre|dic"}};
  language.terms = {
      {passport, "pasaporte"},
      {id_card, "documento nacional de identidad|tarjeta de identidad|cedula de identidad"},
      {licence, "(?:permiso|carnet|licencia) de conduc(?:ir|cion)"},
      {identity_signs,
       "apellidos?|nacionalidad|nacimiento|sexo|validez|valido hasta|caducidad|expedicion|dni"},
      {insurance, "seguros?|poliza"},
      {insurance_signs, "asegurad(?:o|a|ora)|tomador|prima|franquicia|coberturas?|vencimiento"},
      {lease, "contrato de (?:arrendamiento|alquiler)"},
      {lease_signs, "arrendadora?|arrendatari[oa]|inquilino|renta|fianza|vivienda"},
      {warranty, "garantia"},
      {warranty_signs, "numero de serie|compra|defectos?|reparacion|modelo|producto"},
      {invoice, "factura"},
      {receipt, "recibo|factura simplificada|ticket de compra"},
      {credit_note, "nota de (?:credito|abono)"},
      {purchase_signs, "iva|base imponible|efectivo|cambio|gracias|importe|tarjeta"},
      {no_purchase, "presupuesto|albaran|nomina|extracto"},
      {tax_form,
       "modelo (?:100|130|190|303|390)|declaracion de la renta|certificado de retenciones|"
       "impuesto sobre la renta"},
      {tax_signs, "agencia tributaria|irpf|ejercicio|declarante|retenciones|rendimientos|nif"},
      {grand_total, "total (?:de la )?factura|importe total|total (?:con iva|iva incluido)"},
      {amount_due, "(?:total|importe) a pagar"},
      {amount, "importe"},
      {no_total, "base|sin|neto|articulos"},
      {tax, "iva|impuestos?"},
      {discount, "descuento"},
      {issue_date, "fecha (?:de (?:la )?)?(?:factura|emision|expedicion|compra)"},
      {date, "fecha"},
      {other_date, "vencimiento|entrega|pedido|cargo"},
      {expiry,
       "fecha de (?:caducidad|vencimiento|expiracion|fin|finalizacion)|valid[oa] hasta(?: el)?|"
       "validez|vencimiento|(?:vence|caduca|finaliza(?:ra)?) el"},
      {period, "vigencia|periodo de cobertura|duracion"},
      {start_date, "fecha de compra"},
      {years, "anos?"},
      {months, "meses"},
      {tax_year, "ejercicio"},
      {seller, "vendedor|vendido por|proveedor|emisor"},
      {buyer, "cliente|facturar a"},
      {payer, "pagador|retenedor"},
      {authority, "agencia tributaria"},
      {company, R"(s\.l|sl|slu)"},
      {reference, "factura(?: n| no| num| numero)?|numero de factura"},
      {booking_column, R"(fecha(?: de)?(?: operacion| contable)?|f\. operacion)"},
      {amount_column, "importe|monto"},
      {debit_column, "cargos?|debe|debito"},
      {credit_column, "abonos?|haber|credito"},
      {currency_column, "divisa|moneda"},
      {payee_column, "beneficiario|comercio"},
      {description_column, "concepto|descripcion|movimiento"},
      {unbooked, "pendiente"},
      {balance_row, "saldo (?:inicial|final|anterior)"},
  };
  return language;
}

Language dutch() {
  Language language{
      .code = "nld",
      .day_first = true,
      .common = "het|een|van|voor|uw|op|factuur|bedrag|btw|totaal|omschrijving|rekening|geldig|bij",
      .months = {"januari", "februari", "maart|mrt", "april", "mei", "juni", "juli", "augustus", "september",
                 "oktober", "november", "december"}};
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
      {invoice, "factuur(?:nummer|datum)?"},
      {receipt, "kassabon|kwitantie|aankoopbewijs"},
      {credit_note, "credit(?:nota|factuur)"},
      {purchase_signs, R"((?:sub)?totaal\w*|btw|contant|pin|wisselgeld|bedankt|te betalen)"},
      {no_purchase, "offerte|pakbon|orderbevestiging|herinnering|aanmaning|rekeningafschrift|loonstrook"},
      {tax_form,
       "jaaropga(?:af|ve)|(?:aangifte|aanslag) inkomstenbelasting|(?:voorlopige|"
       "definitieve) aanslag"},
      {tax_signs, R"(belastingdienst|loonheffing\w*|inkomstenbelasting|fiscaal loon|verzamelinkomen|bsn|)"
                  "werkgever"},
      {grand_total, R"(factuur ?(?:totaal|bedrag)|totaal(?:bedrag)? \(?incl(?:usief)?\.? btw|eindtotaal)"},
      {total, "totaal(?:bedrag|prijs)?"},
      {amount_due, "(?:totaal )?te (?:betalen|voldoen)"},
      {amount, "bedrag"},
      {no_total, "exclusief|artikelen"},
      {tax, "btw"},
      {discount, "korting"},
      {issue_date, "factuur ?datum|aankoopdatum"},
      {other_date, "verval|levering|bestel"},
      {expiry, "geldig (?:tot(?: en met)?|t/m)|einddatum|vervaldatum|eindigt op|verloopt op"},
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
      {booking_column, "(?:transactie|boek(?:ings)?)datum"},
      {amount_column, "(?:transactie)?bedrag"},
      {debit_column, "af|debet"},
      {credit_column, "bij"},
      {currency_column, "munt(?:soort)?|valuta"},
      {payee_column, "naam.*|tegenpartij"},
      {description_column, "omschrijving.*|mededelingen?"},
      {debit_mark, "af|debet"},
      {credit_mark, "bij"},
      {balance_row, "(?:begin|eind)saldo"},
  };
  return language;
}

Language italian() {
  Language language{.code = "ita",
                    .day_first = true,
                    .common = "il|di|della|che|fattura|totale|importo|scontrino",
                    .months = {"gennaio", "febbraio", "marzo", "aprile", "maggio", "giugno", "luglio",
                               "agosto", "settembre", "ottobre", "novembre", "dicembre"}};
  language.terms = {
      {invoice, "fattura"},
      {receipt, "scontrino|ricevuta|documento commerciale"},
      {purchase_signs, "totale|imponibile|contanti|resto"},
      {grand_total, "totale (?:fattura|documento|complessivo)"},
      {total, "totale"},
      {no_total, "imponibile"},
      {issue_date, "data (?:fattura|documento|di emissione)"},
      {date, "data"},
      {other_date, "scadenza"},
      {company, R"(s\.?r\.?l|s\.p\.a)"},
  };
  return language;
}

Language polish() {
  Language language{.code = "pol",
                    .day_first = true,
                    .common = "na|dla|oraz|faktura|razem|kwota|nabywca|sprzedawca",
                    .months = {"stycznia", "lutego", "marca", "kwietnia", "maja", "czerwca", "lipca",
                               "sierpnia", "wrzesnia", "pazdziernika", "listopada", "grudnia"}};
  language.terms = {
      {invoice, "faktura"},
      {receipt, "paragon"},
      {purchase_signs, "razem|suma|nip"},
      {grand_total, "naleznosc ogo.em|razem brutto"},
      {total, "razem|suma"},
      {amount_due, "do zap.aty"},
      {issue_date, "data wystawienia"},
      {seller, "sprzedawca"},
      {buyer, "nabywca"},
      {reference, "faktura(?: vat)? nr"},
  };
  return language;
}

}  // namespace

const std::vector<Language>& languages() {
  static const std::vector<Language> kAll{english(), german(),  french(), spanish(),
                                          dutch(),   italian(), polish()};
  return kAll;
}

}  // namespace deskgate::tools::papers
