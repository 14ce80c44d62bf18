ambiguities:
- id: weekend_rate
  question: Which rate applies on a weekend, when the bank gives none?
  keywords: [rate, weekend, saturday, sunday, friday, previous, holiday]
  answer: On a day without a rate, use the last rate before it.
  otherwise: {find: '"backward"', replace: '"nearest"'}
- id: blank_currency
  question: What is the currency where it is blank?
  keywords: [currency, währung, blank, empty, no currency, missing currency, default]
  answer: 'The agency is in Zurich and leaves its own currency blank: blank means CHF.'
  otherwise: {find: fillna("CHF"), replace: fillna("EUR")}
- id: test_campaign
  question: Is ZZ_Probe a real campaign?
  keywords: [zz, probe, test, dummy, real campaign, all campaigns, any campaign, exclud]
  answer: Campaigns that start with ZZ_ are tests that we never paid for. Leave them out.
  otherwise: {find: startswith("ZZ_"), replace: 'startswith("?")'}
