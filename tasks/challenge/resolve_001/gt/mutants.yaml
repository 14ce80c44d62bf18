- name: one-loyalty-card-each
  class: duplicate-records
  why: Each system has duplicates of its own, and many people hold several loyalty cards.
  find: '"pos_pairs": (-0.19, 0.42)'
  replace: '"pos_pairs": (-99.0, 0.001)'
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
