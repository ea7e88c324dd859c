/** Runs one refresh at a time, so that an old answer never replaces a new one. Requests that wait share the next. */
export class Refresher {
  private last = Promise.resolve();
  private waiting?: Promise<void>;

  constructor(
    private readonly refresh: () => Promise<void>,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Resolves after a refresh that began after this call. */
  request(): Promise<void> {
    this.waiting ??= this.last.then(() => {
      this.waiting = undefined;
      return this.refresh().catch(this.onError);
    });
    return (this.last = this.waiting);
  }
}
