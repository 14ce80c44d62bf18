- name: average-of-averages
  why: Each hour's mean weighs the same.
  find: SUM(total_us) / SUM(calls)
  replace: AVG(total_us / calls)
- name: resent-hours-added
  why: Both copies of a resent hour are counted.
  find: n = 1 AND
  replace: ''
- name: later-days-deleted
  why: The reload also removes the days after.
  find: stat_date = '${stat_date}';
  replace: stat_date >= '${stat_date}';
- name: staging-counted
  why: Staging hosts are counted.
  find: AND env = 'prod'
  replace: ''
