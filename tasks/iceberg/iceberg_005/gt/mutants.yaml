- name: postcode-cut-at-its-hyphen
  class: unit-or-format
  why: A Polish postcode has a hyphen of its own.
  find: split(destination, '-', 2)
  replace: split(destination, '-')
- name: version-1-resets-the-service
  class: late-correction
  why: A message of version 1 leaves the service that an earlier one of version 2 has set.
  find: ORDER BY service_revision DESC
  replace: ORDER BY revision DESC
- name: undecided-service-becomes-standard
  class: null-handling
  why: A null in version 2 is a value. Only a shipment that version 2 never described is standard by default.
  find: b.service, revision
  replace: coalesce(b.service, 'standard'), revision
- name: stale-message-sets-the-service
  class: late-correction
  why: A message that is older than the stored row is ignored, with its service.
  find: WHERE m.revision > coalesce(s.revision, 0)
  replace: ""
- name: keeps-the-old-partitioning
  class: unsafe-write
  why: The month replaces the carrier, and is not added to it.
  find: ARRAY['month(shipped_on)']
  replace: ARRAY['carrier', 'month(shipped_on)']
