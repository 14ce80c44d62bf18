- name: clipped-to-raw-parent
  class: chain-cut-short
  why: Children are clipped to the parent's recorded interval, not its clipped one.
  find: min(child.end_us, end)
  replace: min(child.end_us, span.end_us)
- name: recovered-errors-blamed
  class: wrong-calculation
  why: An error below a span that succeeded is taken for the cause.
  find: |-
    if node.span.status != "ERROR":
            return
        yield -depth
  replace: |-
    if node.span.status != "ERROR" and depth == 0:
            return
        if node.span.status == "ERROR":
            yield -depth
- name: truncated-ids-not-joined
  class: wrong-key
  why: Spans with half a trace id drop out, with everything below them.
  find: "F.substring(\"trace_id\", 17, 16)"
  replace: "F.col(\"trace_id\")"
- name: probability-ignored
  class: unit-or-format
  why: A trace sampled by the upgraded gateway counts once.
  find: " / float(attributes.get(\"sampler.probability\", 1))"
  replace: ""
- name: milliseconds-clipped-away
  class: unit-or-format
  why: A span timed in milliseconds falls outside its parent, and drops out with everything below it.
  find: "{name} * 1000"
  replace: "{name}"
- name: unpadded-parents-lost
  class: wrong-key
  why: A span whose parent id lacks its leading zero is taken for an orphan.
  find: int(span.parent_id, 16) if
  replace: (int(span.parent_id, 16) if len(span.parent_id) == len(span.span_id) else -1) if
