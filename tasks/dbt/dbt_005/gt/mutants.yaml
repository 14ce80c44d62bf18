- name: rebate-as-lodging
  class: wrong-filter
  why: The project's revenue groups put a rebate under rooms, and the reports do not.
  find: charge_code in ('ROOM', 'UPGRADE')
  replace: charge_code in ('ROOM', 'UPGRADE', 'REBATE')
- name: fee-condition-turned-round
  class: null-handling
  why: A stay without a rate code pays the lower fee, which the tidier condition changes.
  find: case when rate_code <> 'CORP' then 0.08 else 0.05 end
  replace: case when rate_code = 'CORP' then 0.05 else 0.08 end
- name: report-goes-round-the-shared-model
  class: hard-coded-value
  why: The figures are right, but the report still reads a source.
  file: models/marts/rpt_tourist_levy.sql
  find: join {{ ref('dim_properties') }} using (property_id)
  replace: join pms.properties using (property_id)
