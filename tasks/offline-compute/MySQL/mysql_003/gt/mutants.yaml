- name: short-days-shut
  why: A holiday with shorter hours is taken as shut.
  find: WHERE opens IS NOT NULL
  replace: WHERE FALSE
- name: newest-policy
  why: Old tickets are judged by the new policy.
  find: WHERE valid_from <= DATE(k.event_at)
  replace: ''
- name: one-log-format
  why: Status changes in the nested format are not understood.
  find: COALESCE(changes ->> '$.status.to', changes ->> '$.status')
  replace: LEFT(changes ->> '$.status', 20)
- name: migration-ends-history
  why: What a ticket logs under its later ids is lost.
  find: i.came_from = l.log_id
  replace: 'FALSE'
- name: lists-not-read
  why: Changes that the new platform logs as a list are missed.
  find: JSON_TYPE(changes) = 'ARRAY'
  replace: 'FALSE'
