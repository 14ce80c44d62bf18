- name: current-plan
  why: The rate is repaired, but the tier is still the account's latest.
  find: plans FOR SYSTEM_TIME AS OF c.charged_at AS p
  replace: plans AS p
- name: indicative-quotes
  why: An indicative quote replaces the firm one before it.
  find: " WHERE quote_type = 'firm'"
  replace: ""
- name: unquoted-charges-lost
  why: An inner join drops dollars, and charges made before a currency's first quote.
  find: LEFT JOIN rates
  replace: JOIN rates
- name: always-cents
  why: Yen have no minor unit, and dinars have a thousand.
  find: d.minor_per_major
  replace: "100"
