- name: null-devices-hide-a-hop
  class: null-handling
  why: An inequality with an unidentified device is not true, so the hop is missed.
  find: (device = device0) IS NOT TRUE
  replace: device <> device0
- name: direction-splits-incidents
  class: wrong-key
  why: There and back are two incidents.
  find: LEAST(country0, country) AS country_a, GREATEST(country0, country) AS country_b
  replace: country0 AS country_a, country AS country_b
- name: mapped-addresses-unknown
  class: unit-or-format
  why: An address in IPv4-mapped form matches no network, so the sign-in is ignored.
  find: "REPLACE(ip_address, '::ffff:', '')"
  replace: "ip_address"
- name: coordinates-trusted
  class: unit-or-format
  why: The swapped coordinates of version 4 are taken as they stand.
  find: "RADIANS(IF(g.feed_version = 4, g.longitude, g.latitude)) AS lat, RADIANS(IF(g.feed_version = 4, g.latitude, g.longitude))"
  replace: "RADIANS(g.latitude) AS lat, RADIANS(g.longitude)"
- name: overtaken-versions-lost
  class: late-correction
  why: A deduplicating view ignores an update that arrives after the next one for its network.
  find: FROM geo_updates
  replace: FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY network ORDER BY updated_at DESC) AS rn FROM geo_updates) WHERE rn = 1
- name: redeliveries-hide-a-hop
  class: duplicate-records
  why: A sign-in that came twice is compared with its own copy.
  find: FROM first_deliveries WHERE
  replace: FROM sign_ins WHERE
