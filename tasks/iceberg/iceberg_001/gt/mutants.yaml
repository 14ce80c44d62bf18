- name: positions-compared-as-text
  class: unit-or-format
  why: As text, the position F/F0001000 sorts after the newer 10/A00.
  find: from_base(split_part(lsn, '/', 1), 16) * 4294967296 + from_base(split_part(lsn, '/', 2), 16)
  replace: lsn
- name: trusts-redelivered-changes
  class: late-correction
  why: An old update that is delivered again undoes a newer one, or brings back a deleted ticket.
  find: batch_id <= ${batch}
  replace: batch_id = ${batch}
- name: null-description-taken-for-unchanged
  class: null-handling
  why: A description that was really cleared must become null. Only the placeholder means unchanged.
  find: IF(s.has_description, s.description, t.description)
  replace: coalesce(s.description, t.description)
- name: placeholder-filled-from-the-mirror
  class: late-correction
  why: An earlier change of the same batch may have rewritten the description.
  find: described IS NOT NULL AS
  replace: image.description IS DISTINCT FROM '__debezium_unavailable_value' AS
- name: applies-the-training-copy
  class: wrong-filter
  why: The connector also captures training.tickets, which has the same ids.
  find: source_table = 'public.tickets' AND
  replace: ""
