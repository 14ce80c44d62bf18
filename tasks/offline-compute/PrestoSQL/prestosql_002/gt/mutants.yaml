- name: revives-deleted-playlists
  class: late-correction
  why: Filtering before choosing the version brings back the one before the deletion.
  find: GROUP BY 1 HAVING NOT max_by(is_deleted, version)
  replace: WHERE NOT is_deleted GROUP BY 1
- name: counts-repeated-tracks
  class: duplicate-records
  why: A track can be in a playlist twice.
  find: array_distinct(p.track_ids)
  replace: p.track_ids
- name: drops-unplayable-playlists
  class: dropped-rows
  why: A playlist with nothing to play still has a card.
  find: LEFT JOIN dim.track
  replace: JOIN dim.track
