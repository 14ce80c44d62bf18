- name: file-names-sorted-as-text
  why: As text, file 999999 sorts after file 1000000.
  find: cast(substring_index(binlog_file, '.', -1) AS INT)
  replace: substring_index(binlog_file, '.', -1)
- name: null-assignment-ignored
  why: An update that sets the city to null is taken for one that leaves it alone.
  find: map_contains_key(image, 'city')
  replace: image['city'] IS NOT NULL
- name: reinsert-inherits
  why: A member who is deleted and inserted again keeps the old referrer.
  find: op = 'I' OR map_contains_key(image, 'referrer')
  replace: map_contains_key(image, 'referrer')
- name: earlier-attempt-trusted
  why: A version that the earlier attempt closed is not reopened.
  find: end_date >= cast(date_sub('${bizdate}', 1) AS STRING) AS was_current
  replace: end_date = '9999-12-31' AS was_current
