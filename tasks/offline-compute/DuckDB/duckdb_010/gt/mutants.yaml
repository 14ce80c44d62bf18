- name: bots-by-name
  class: wrong-filter
  why: Bots are guessed from their logins.
  find: account_kind <> 'Bot'
  replace: login NOT LIKE '%bot'
- name: own-review
  class: wrong-filter
  why: The author's own review ends the wait.
  find: ' AND reviewer <> author'
  replace: ''
- name: review-of-a-draft
  class: time-boundary
  why: A review of the draft gives a negative wait.
  find: ' AND submitted_at >= ready_at'
  replace: ''
- name: present-team
  class: point-in-time
  why: A pull request follows its author to a new team.
  find: joined_at <= ready_at AND (left_at IS NULL OR ready_at < left_at)
  replace: left_at IS NULL AND ready_at IS NOT NULL
