- name: average-of-averages
  class: wrong-calculation
  why: Each hour's mean weighs the same.
  find: SUM(total_us) / SUM(calls)
  replace: AVG(total_us / calls)
- name: resent-hours-added
  class: duplicate-records
  why: Both copies of a resent hour are counted.
  find: n = 1 AND
  replace: ''
- name: later-days-deleted
  class: unsafe-write
  why: The reload also removes the days after.
  find: stat_date = '${stat_date}';
  replace: stat_date >= '${stat_date}';
- name: staging-counted
  class: wrong-filter
  why: Staging hosts are counted.
  find: AND env = 'prod'
  replace: ''
