- name: provided-watermark
  class: time-boundary
  why: The shared source closes a window after five seconds, before the edge site reports.
  find: TABLE patient_cpu, DESCRIPTOR
  replace: TABLE ods_host_cpu, DESCRIPTOR
- name: waits-for-ever
  class: time-boundary
  why: With a very long delay, samples that should be discarded are counted.
  find: INTERVAL '3' MINUTE
  replace: INTERVAL '1' DAY
- name: unweighted-average
  class: wrong-calculation
  why: A small host weighs as much as a large one.
  find: SUM(m.busy * h.cores) / SUM(h.cores)
  replace: AVG(m.busy)
- name: resent-samples
  class: duplicate-records
  why: A sample that was sent three times weighs three times.
  find: host_id, sample_time;
  replace: host_id, seq;
