- name: unusable-versions-filtered-first
  why: With withdrawals left out of the versioned view, a withdrawn network keeps its old place.
  find: AS rn FROM geo_updates)
  replace: AS rn FROM geo_updates WHERE network_kind <> 'withdrawn')
- name: null-devices-hide-a-hop
  why: An inequality with an unidentified device is not true, so the hop is missed.
  find: (device = device0) IS NOT TRUE
  replace: device <> device0
- name: direction-splits-incidents
  why: There and back are two incidents.
  find: LEAST(country0, country) AS country_a, GREATEST(country0, country) AS country_b
  replace: country0 AS country_a, country AS country_b
- name: case-splits-users
  why: A sign-in typed in another case starts a history of its own.
  find: LOWER(email)
  replace: email
