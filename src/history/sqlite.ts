import type Libsql from 'libsql';
import { GlasshandError, messageOf } from '../base/errors.js';

export type Driver = typeof Libsql;
type Parameter = string | number | undefined;

export async function loadDriver(): Promise<Driver> {
  try {
    return (await import('libsql')).default;
  } catch (error) {
    throw new GlasshandError('storage_error', `The database library did not load: ${messageOf(error).split('\n')[0]}`, {
      hint:
        process.platform === 'win32'
          ? 'It needs x64 Node and the Visual C++ runtime. `glasshand doctor` says which is missing.'
          : 'Install glasshand again on this machine, with optional dependencies.',
    });
  }
}

/**
 * One connection. The driver aborts the whole process on some values, going in or coming out,
 * so only clean strings and numbers go in here, and only JSON comes out, as bytes.
 */
export class Sqlite {
  private readonly connection: Libsql.Database;
  private readonly statements = new Map<string, Libsql.Statement>();

  constructor(Driver: Driver, path: string) {
    this.connection = new Driver(path);
  }

  exec(sql: string): void {
    this.connection.exec(sql);
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...parameters: Parameter[]): number {
    return this.using(sql, (statement) => statement.run(parameters.map(bindable)).changes);
  }

  /** The results of a query that has one column, `value`, holding a number or JSON. */
  all<T>(sql: string, ...parameters: Parameter[]): T[] {
    const asJson = `SELECT CAST('[' || coalesce(group_concat(value), '') || ']' AS BLOB) AS json FROM (${sql})`;
    const row = this.using(asJson, (statement) => statement.get(parameters.map(bindable)) as { json: Buffer });
    return JSON.parse(row.json.toString()) as T[];
  }

  one<T>(sql: string, ...parameters: Parameter[]): T | undefined {
    return this.all<T>(sql, ...parameters)[0];
  }

  /** Runs `work` as the only writer among all processes. */
  transaction<T>(work: () => T): T {
    this.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } catch (error) {
      if (this.connection.inTransaction) this.exec('ROLLBACK');
      throw error;
    }
  }

  close(): void {
    this.statements.clear();
    this.connection.close();
  }

  private using<T>(sql: string, work: (statement: Libsql.Statement) => T): T {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return work(statement);
  }
}

/** The driver binds every number as a float, and cuts a string at NUL. */
function bindable(value: Parameter): string | number | bigint | null {
  if (typeof value === 'string') return value.toWellFormed().replaceAll('\0', '\ufffd');
  return Number.isSafeInteger(value) ? BigInt(value!) : (value ?? null);
}
