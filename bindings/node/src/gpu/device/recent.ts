/** A map that drops the entry used least recently once it is full. */
export class Recent<Value> {
  private readonly entries = new Map<string, Value>();

  constructor(
    private readonly capacity: number,
    private readonly dispose: (value: Value) => void = () => undefined,
  ) {}

  get(key: string): Value | undefined {
    const value = this.entries.get(key);
    if (value !== undefined) this.set(key, value);
    return value;
  }

  set(key: string, value: Value): Value {
    this.entries.delete(key);
    this.entries.set(key, value);
    for (const [oldest] of this.entries) {
      if (this.entries.size <= this.capacity) break;
      this.deleteKey(oldest);
    }
    return value;
  }

  deleteWhere(matches: (value: Value) => boolean): void {
    for (const [key, value] of this.entries) if (matches(value)) this.deleteKey(key);
  }

  private deleteKey(key: string): void {
    this.dispose(this.entries.get(key) as Value);
    this.entries.delete(key);
  }
}
