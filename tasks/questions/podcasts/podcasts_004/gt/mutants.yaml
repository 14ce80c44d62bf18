- name: shared-counted-twice
  class: join-fan-out
  why: The union is the sum of the two sizes.
  find: "len(audience[one] | audience[other])"
  replace: "(len(audience[one]) + len(audience[other]))"
- name: any-request-listens
  class: wrong-filter
  why: A listener who was sent under a minute joins the audience.
  find: "for download in downloads"
  replace: "for download in visits"
