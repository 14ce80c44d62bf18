- name: midnight-boundary
  why: The day is cut at midnight in Beijing.
  find: INTERVAL 4 HOUR
  replace: INTERVAL 8 HOUR
- name: pause-breaks-streak
  why: Days are numbered by the plain calendar, so a pause leaves a gap.
  find: ROW_NUMBER() OVER (ORDER BY day)
  replace: TO_DAYS(day)
- name: refunded-makeups
  why: Refunded make-up cards still count.
  find: state = '成功'
  replace: state <> '失败'
- name: yesterday-was-paused
  why: The grace day is yesterday even when that was paused.
  find: (SELECT MAX(day) FROM calendar WHERE day < @day)
  replace: '@day - INTERVAL 1 DAY'
