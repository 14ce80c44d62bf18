- name: report-ids-taken-as-global
  class: wrong-key
  why: Providers use the same report ids.
  find: PARTITION BY provider, report_id
  replace: PARTITION BY report_id
- name: aligns-lookalike-domains
  class: wrong-filter
  why: A name that ends with ours is not always a subdomain.
  find: "'.' || spf_domain LIKE '%.' || d.domain"
  replace: spf_domain LIKE '%' || d.domain
- name: borrows-another-signatures-pass
  class: wrong-filter
  why: One and the same signature must pass and be aligned.
  find: filter(dkim, s -> lower(s.result) = 'pass')
  replace: IF(any_match(dkim, s -> lower(s.result) = 'pass'), dkim)
