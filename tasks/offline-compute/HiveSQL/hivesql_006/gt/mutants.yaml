- name: window-restarts-at-each-step
  why: The two hours run from the view, not from the step before.
  find: trail.ts + 7200
  replace: done.ts + 7200
- name: funnel-stops-at-midnight
  why: Later steps can fall in the next day's partition.
  find: date_add('${bizdate}', 1)
  replace: date_add('${bizdate}', 0)
- name: current-owner-of-the-device
  why: An anonymous event belongs to whoever was bound at the time.
  find: e.event_time >= b.bind_time AND e.event_time < nvl(b.unbind_time, '9999')
  replace: b.unbind_time IS NULL
- name: every-client-in-beijing-time
  why: One build of the mini program logs UTC.
  find: "DIV 3600 * 3600"
  replace: "* 0"
- name: swapped-codes-trusted
  why: Two Android builds report adding to the cart as a favourite, and the reverse.
  find: "client IN ('android/8.2.0', 'android/8.2.1')"
  replace: "false"
