import { DATABASES, type Service } from '../study/schema.ts';
import type { Database } from './database.ts';
import { mariadb } from './mariadb.ts';
import { postgres } from './postgres.ts';
import { redis } from './redis.ts';

const BY_KEY = { mariadb, postgres, redis };

/** Undefined for a service that is one of the study's own programs. */
export function databaseOf(service: Service): (Database & { init?: string }) | undefined {
  const key = DATABASES.find((each) => service[each]);
  return key && { ...BY_KEY[key], init: service[key]!.init };
}
