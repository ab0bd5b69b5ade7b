/** A Python float. A bare JS number is always a Python int, so that `2` and `2.0` stay apart. */
export class Float {
  constructor(readonly value: number) {}
}

/** What a YAML scalar or a Jinja literal holds. An int is a bigint only outside the safe range of a number. */
export type Scalar = null | boolean | number | bigint | Float | string;
