- name: one-loyalty-card-each
  class: duplicate-records
  why: Each system has duplicates of its own, and many people hold several loyalty cards.
  find: (0.22, 0.4, 0.27, 0.11, 1e-6)
  replace: (0.22, 0.78, 1e-30, 1e-60, 1e-90)
- name: only-records-of-one-time
  class: point-in-time
  why: A person's records can lie years apart, with a move or a marriage between them.
  find: likely = score[a, b] > 0
  replace: likely = (score[a, b] > 0) & (abs(self.captured[a] - self.captured[b]) < 365)
- name: links-only-by-contact-details
  class: wrong-key
  why: Many records share no phone, address or email with their person's others, and only the orders lead to them.
  find: np.fill_diagonal(score, -99)
  replace: |-
    score[~np.any([(x[:, None] == x) & (x >= 0) for x in (self.phone, self.email, self.address)], 0)] = -99
            np.fill_diagonal(score, -99)
