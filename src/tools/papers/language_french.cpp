#include "tools/papers/languages.h"

namespace deskgate::tools::papers {

Language french() {
  using enum Term;
  Language language{.code = "fra",
                    .day_first = true,
                    .common =
                        "le|les|du|des|et|pour|votre|vous|au|facture|montant|tva|ttc|libelle|solde|jusqu|"
                        "assurance|loyer|merci",
                    .months = {"janvier|janv", "fevrier|fevr?", "mars", "avril|avr", "mai", "juin",
                               "juillet|juil", "aout|aou", "septembre", "octobre", "novembre", "decembre"},
                    .counts = "un|deux|trois|quatre|cinq|six"};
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
      {invoice, "facture|note d.honoraires"},
      {receipt, "recu|ticket de caisse"},
      {credit_note, "(?:facture d.)?avoir"},
      {purchase_signs, "tva|ttc|ht|especes|rendu|merci|cb|a payer"},
      {no_purchase,
       "devis|bon de (?:commande|livraison)|bulletin de (?:paie|salaire)|"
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
      {subtotal, "sous.total|total ht"},
      {no_total, R"(sous|ht|h\.t|hors|articles?|dont)"},
      {tax, "tva"},
      {discount, "remise|reduction"},
      {included, "comprise?|incluse?"},
      {rounding, "arrondi"},
      {arrears, "solde (?:anterieur|precedent)"},
      {tip, "pourboire"},
      {tendered, "especes|cb|carte"},
      {change, "rendu|monnaie"},
      {issue_date,
       "date (?:de (?:la )?factur(?:e|ation)|d.emission|d.achat|de l.avoir)|(?:facture|"
       "avoir) .{0,40}du|emise? le"},
      {date, "le"},
      {other_date, "jusqu|echeance|livraison|commande|limite|avant"},
      {expiry,
       "date d.expiration|expire le|(?:valable|valide) jusqu.au|date de fin|prend(?:ra)? fin le|"
       "fin (?:du bail|du contrat|de garantie)|(?:se terminer?a?|s.achever?a?) le|echeance "
       "(?:annuelle|principale)"},
      {until, "au"},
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
      {statement, "releve|extrait de compte"},
      {statement_signs, "solde|virement|prelevement|valeur|operations"},
      {opening_balance, "ancien solde|solde (?:initial|precedent|(?:crediteur |debiteur )?au)"},
      {closing_balance, "nouveau solde|solde (?:final|(?:crediteur |debiteur )?au)"},
  };
  return language;
}

}  // namespace deskgate::tools::papers
