import { readMeta, writeMeta } from '../store/meta';
import type { Store } from '../store/store';
import type { LocalSession, OutgoingSession } from './outgoing';
import { TEAM_VERSION } from './schema';

const META = 'team_digests';

const stampOf = ({ key, revision }: LocalSession, withText: boolean) =>
  `${TEAM_VERSION}:${key}:${revision}:${Number(withText)}`;

/**
 * Spares a push from reading sessions that have not changed. It lives in the store, so a rebuild or a restore,
 * after which keys and revisions mean something else, takes it along.
 */
export class DigestCache {
  private readonly used: Record<string, string> = {};
  private grew = false;

  private constructor(
    private readonly store: Store,
    private readonly known: Record<string, string>,
  ) {}

  static async open(store: Store): Promise<DigestCache> {
    return new DigestCache(store, JSON.parse((await store.read((db) => readMeta(db, META))) ?? '{}'));
  }

  get(session: LocalSession, withText: boolean): string | undefined {
    const stamp = stampOf(session, withText);
    const digest = this.known[stamp];
    if (digest) this.used[stamp] = digest;
    return digest;
  }

  set(session: OutgoingSession): void {
    const stamp = stampOf(session, session.withText);
    this.used[stamp] = session.digest;
    this.grew ||= this.known[stamp] !== session.digest;
  }

  async save(): Promise<void> {
    if (this.grew) await this.store.write((db) => writeMeta(db, META, JSON.stringify(this.used)), { durable: false });
  }
}
