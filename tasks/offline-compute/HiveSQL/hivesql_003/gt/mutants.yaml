- name: file-names-sorted-as-text
  why: As text, file 999999 sorts after file 1000000.
  find: cast(substring_index(binlog_file, '.', -1) AS INT)
  replace: substring_index(binlog_file, '.', -1)
- name: null-assignment-ignored
  why: An update that sets the city to null is taken for one that leaves it alone.
  find: map_contains_key(image, 'city')
  replace: image['city'] IS NOT NULL
- name: earlier-attempt-trusted
  why: A version that the earlier attempt closed is not reopened.
  find: end_date >= cast(date_sub('${bizdate}', 1) AS STRING) AS was_current
  replace: end_date = '9999-12-31' AS was_current
- name: one-log-assumed
  why: After the failover, the new server writes files with lower numbers.
  find: "min(received_at) OVER (PARTITION BY substring_index(binlog_file, '.', 1))"
  replace: "''"
- name: enum-position-as-tier
  why: The new server gives a tier by its position in the enum.
  find: "nvl(e.name, image['tier'])"
  replace: "image['tier']"
