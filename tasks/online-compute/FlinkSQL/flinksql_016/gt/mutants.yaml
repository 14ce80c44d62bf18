- name: click-injection
  why: A click fired while the app downloads takes the credit.
  find: " AND touched < download_began"
  replace: ""
- name: anonymous-installs-are-one-device
  why: Installs with no usable id share a partition, and look like reinstalls of each other.
  find: "device IS NOT NULL AND "
  replace: ""
- name: fingerprint-overrides-ids
  why: A click from a different, known device on the same address is matched.
  find: " AND (t.device IS NULL OR i.device IS NULL)"
  replace: ""
- name: touch-paid-twice
  why: A click that wins two installs is paid for both.
  find: w.opened = f.first_opened
  replace: w.opened >= f.first_opened
