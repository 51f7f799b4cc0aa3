package pipelines.rig;

/** The places that every item passes, in this order. */
enum Stage {
  SOURCE,
  STEP1,
  STEP2,
  HANDOVER,
  FINAL;

  @SuppressWarnings("EnumOrdinal")
  boolean follows(Stage other) {
    return ordinal() == other.ordinal() + 1;
  }
}
