- name: heartbeat-starts-a-session
  why: A heartbeat after a break opens a session of its own.
  find: if breaks and event.event_name == "heartbeat"
  replace: if first is None and event.event_name == "heartbeat"
- name: campaign-of-previous-event
  why: The campaign is compared with the previous event's, as a lag would, not with the session's.
  find: "!= first.campaign"
  replace: "!= last.campaign"
- name: user-survives-logout
  why: The last user is carried into sessions after a logout.
  find: IF(before.event_name = 'logout', NULL, before.user_id)
  replace: before.user_id
