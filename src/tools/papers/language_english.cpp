#include "tools/papers/languages.h"

namespace deskgate::tools::papers {

Language english() {
  using enum Term;
  Language language{
      .code = "eng",
      .day_first = false,
      .common = "the|and|of|for|your|you|to|invoice|receipt|amount|due|tax|payment|debit|balance",
      .months = {"january|jan", "february|feb", "march|mar", "april|apr", "may", "june|jun", "july|jul",
                 "august|aug", "september|sept?", "october|oct", "november|nov", "december|dec"},
      .counts = "one|two|three|four|five|six"};
  language.terms = {
      {passport, "passport"},
      {id_card, "(?:identity|identification|id) card|national id|residence permit|permanent resident card"},
      {licence, "driv(?:ing|er.?s?) ?licen[cs]e|learner.?s? permit"},
      {identity_signs,
       "surname|given names?|nationality|date of birth|dob|place of birth|sex|authority|"
       "date of issue|expir(?:y|es|ation)|exp|valid until|(?:passport|licen[cs]e|document|"
       "id) (?:no|number)|class|restrictions|endorsements|hgt|eyes|donor|4[ab]"},
      {insurance,
       "insurance(?: (?:identification|id) card)?|policy (?:schedule|declarations?)|declarations page"},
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
       "pay.?(?:slip|stub)|price list|budget|reminder"},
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
       "invoice amount|total (?:current|new) charges"},
      {total, "total(?: amount| price| charges| sale)?"},
      {amount_due,
       "(?:total )?(?:amount|amt|balance) (?:due|payable|paid|charged)|total (?:due|payable|to pay)|"
       "to (?:pay|be paid)|you paid|please pay|due"},
      {amount, "amount"},
      {subtotal, "sub.?total"},
      {net_total, "nett? (?:total|amount)|total net"},
      {no_total,
       "sub|nett?|ex|excl|excluding|before|savings?|saved|items?|qty|quantity|points|weight|hours|"
       "tendered|accepted|line|shipping|previous|includes|taxable|exempt|refunded|past|change"},
      {tax, "vat|tax(?:es)?|gst|hst"},
      {discount, "discount|disc|coupon|voucher"},
      {included, "inc|incl|including|inclusive|included|with"},
      {rounding, "round(?:ing|ed| off)|rnd"},
      {arrears,
       "(?:previous|prior|unpaid|outstanding) balance|balance (?:brought )?forward|past due|arrears"},
      {tip, "tip|gratuity"},
      {tendered,
       "cash|tender(?:ed)?|visa|master ?card|amex|maestro|debit|credit card|card|eftpos|payment|paid"},
      {change, "change"},
      {issue_date,
       "(?:invoice|receipt|issue|bill|billing|purchase|transaction|statement) date|"
       "date (?:of (?:issue|invoice|purchase)|issued|paid)|issued(?: on)?|tax point"},
      {date, "dated?|paid on|(?:ordered|placed) on|order placed"},
      {service_date, "date of service|(?:service|visit) date"},
      {other_date,
       "due|by|until|delivery|ship(?:ping|ped)?|order|service|expiry|birth|start|end|next|return|arrival|"
       "departure"},
      {expiry,
       "(?:date of )?expir(?:y|ation)(?: date)?|expires?(?: on)?|exp|valid (?:until|thru|"
       "through|to)|end(?:s| date|ing)(?: on)?|(?:end|terminat(?:es?|ing)|expiring) "
       "on|(?:renewal|termination) date|4b"},
      {until, "to|through|thru|until|till"},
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
      {booking_column, R"((?:transaction|trans\.?|booking|completed) ?date|date|created)"},
      {amount_column, "(?:transaction |billing )?amount|value|gross"},
      {debit_column,
       "debits?(?: amount)?|withdrawals?(?: amount)?|(?:paid|money|funds) out|outflow|amount debit"},
      {credit_column,
       "credits?(?: amount)?|deposits?(?: amount)?|(?:paid|money|funds) in|inflow|amount credit"},
      {currency_column, "currency|ccy"},
      {payee_column,
       "payee(?: name)?|merchant(?: name)?|(?:partner|counter ?party)(?: name)?|name|beneficiary"},
      {description_column,
       "(?:transaction )?(?:description|details)(?: 1)?|desc|narrat(?:ive|ion)|memo|particulars|reference"},
      {balance_column, "(?:running ?)?bal(?:ance)?"},
      {card_column, "card ?(?:member|holder|used.*)"},
      {debit_mark, "debit|dr|d|dbit|out|withdrawal"},
      {credit_mark, "credit|cr|c|crdt|in|deposit"},
      {unbooked, "pending|declined|reverted|failed|cancell?ed"},
      {balance_row,
       "(?:opening|closing|beginning|ending) balance.*|balance (?:brought|carried) forward|total"},
      {repayment, "thank you|autopay|payment received"},
      {statement,
       "(?:bank|account|card|checking|savings|your) statement|statement(?: of account| period)?|account "
       "summary"},
      {statement_signs,
       "(?:opening|beginning|closing|ending|new) balance|(?:brought|carried) forward|sort "
       "code|overdraft|withdrawals|deposits|(?:paid|money) (?:in|out)|minimum payment|credit limit"},
      {card_statement, "minimum payment|credit limit"},
      {opening_balance, "(?:opening|beginning|starting|start|previous) balance|(?:balance )?brought forward"},
      {closing_balance, "(?:closing|ending|end|new) balance|(?:balance )?carried forward"},
      {debit_section, "withdrawals|debits|subtractions|purchases|checks paid|fees|charges"},
      {credit_section, "deposits|credits|additions"},
  };
  return language;
}

}  // namespace deskgate::tools::papers
