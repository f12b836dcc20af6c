/** A failed call. `id` is stable, such as "unknown-section"; the message is for people. */
export class AttaccaError extends Error {
  override readonly name = "AttaccaError";

  constructor(
    readonly id: string,
    message: string,
  ) {
    super(message);
  }
}
