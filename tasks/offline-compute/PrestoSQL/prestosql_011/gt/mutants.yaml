- name: blames-the-cdn-that-came-to-the-rescue
  class: wrong-calculation
  why: A player may switch CDN during a stall.
  find: FIRST(waiting.cdn)
  replace: LAST(waiting.cdn)
- name: drops-stalls-that-never-ended
  class: null-handling
  why: A session can fall silent while it buffers.
  find: coalesce(NEXT(elapsed_ms), last_ms)
  replace: NEXT(elapsed_ms)
- name: counts-waits-after-a-seek
  class: wrong-filter
  why: Only a playing player can stall.
  find: watching AS event = 'playing'
  replace: watching AS event IN ('playing', 'seek')
