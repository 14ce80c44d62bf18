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
- name: retries-by-event-id
  why: A retry that was given a new event id counts again.
  find: "\"device_id\", F.col(\"properties\")[\"seq\"]"
  replace: "\"event_id\""
- name: campaign-in-link-missed
  why: The newest release seems to have no campaigns.
  find: "parse_url(properties['link'], 'QUERY', 'utm_campaign')"
  replace: "NULL"
