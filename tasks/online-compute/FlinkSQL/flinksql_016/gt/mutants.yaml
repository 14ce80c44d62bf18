- name: anonymous-installs-are-one-device
  class: null-handling
  why: Installs with no usable id share a partition, and look like reinstalls of each other.
  find: "device IS NOT NULL AND "
  replace: ""
- name: touch-paid-twice
  class: join-fan-out
  why: A click that wins two installs is paid for both.
  find: w.opened = f.first_opened
  replace: w.opened >= f.first_opened
- name: digests-are-other-devices
  class: wrong-key
  why: A hashed advertising id is compared as it stands, and matches no install.
  find: "CHAR_LENGTH(t.ad_id) = 32"
  replace: "FALSE"
- name: store-clock-trusted
  class: time-boundary
  why: With the download nine hours late, injected clicks take the credit.
  find: "download_began - INTERVAL '9' HOUR"
  replace: "download_began"
- name: overtaken-terms-lost
  class: late-correction
  why: A deduplicating view ignores terms that arrive after the next ones of their network.
  find: valid_from FROM network_contracts
  replace: valid_from FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY network ORDER BY valid_from DESC) AS rn FROM network_contracts) WHERE rn = 1
- name: touch-ids-are-global
  class: wrong-key
  why: Touches of two networks that share a number are paid as one.
  find: "network, touch_id, MIN(opened) AS first_opened FROM winners GROUP BY network, touch_id) f\n  ON f.network = w.network AND"
  replace: touch_id, MIN(opened) AS first_opened FROM winners GROUP BY touch_id) f ON
