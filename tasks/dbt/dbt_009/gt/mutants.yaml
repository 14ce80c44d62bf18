- name: failed-export-delists-the-store
  class: wrong-filter
  why: A store that exported nothing has not taken everything off its shelves.
  find: select distinct store_id, export_date from {{ ref('stg_shelf_price') }}
  replace: select store_id, {{ bizdate() }} as export_date from {{ ref('dim_store') }}
  replay_only: true
- name: delisting-not-seen
  class: late-correction
  why: A snapshot leaves a row open when its key is no longer in the source.
  find: left join {{ ref('stg_shelf_price') }}
  replace: join {{ ref('stg_shelf_price') }}
  replay_only: true
- name: periods-overlap
  class: time-boundary
  why: dbt_valid_to is the first day of the next version, not the last of this one.
  find: cast(dbt_valid_to as date) - 1
  replace: cast(dbt_valid_to as date)
  replay_only: true
