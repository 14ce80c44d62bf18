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
- name: digests-are-other-devices
  why: A hashed advertising id is compared as it stands, and matches no install.
  find: "CHAR_LENGTH(t.ad_id) = 32"
  replace: "FALSE"
- name: store-clock-trusted
  why: With the download nine hours late, injected clicks take the credit.
  find: "download_began - INTERVAL '9' HOUR"
  replace: "download_began"
