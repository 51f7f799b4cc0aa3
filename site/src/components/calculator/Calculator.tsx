import useBrokenLinks from '@docusaurus/useBrokenLinks';
import type { ReactNode } from 'react';
import { useEarlyInput } from '../../hooks/useEarlyInput.ts';
import { useQuery } from '../../hooks/useQuery.ts';
import { Toggle } from '../chart/Toggle.tsx';
import bar from '../run/RunBar.module.css';
import { Select } from '../ui/Select.tsx';
import shared from '../ui/shared.module.css';
import { Bottleneck } from './Bottleneck.tsx';
import styles from './Calculator.module.css';
import {
  CALCULATOR_ANCHOR,
  type Field,
  MOST_STAGES,
  SERVICE_FIELDS,
  type TextOf,
  choicesOf,
  problemWith,
  serviceOf,
  stageFields,
  stageKey,
} from './inputs.ts';

/** So that a link with any of them opens at the calculator. */
const KEYS = [...SERVICE_FIELDS, ...stageFields(0), { key: 'stages' }].map(({ key }) => key).join(' ');

function Fields({ fields, textOf }: { fields: Field[]; textOf: TextOf }): ReactNode {
  const query = useQuery();
  return (
    <div className={styles.fields}>
      {fields.map((field) => {
        const problem = problemWith(field, textOf(field));
        return (
          <label key={field.key}>
            {field.label}
            <input
              name={field.key}
              inputMode="decimal"
              value={textOf(field)}
              aria-invalid={problem !== undefined}
              onChange={(event) => query.set({ [field.key]: event.target.value })}
            />
            <small className={problem ? shared.caution : shared.muted}>{problem ?? field.empty}</small>
          </label>
        );
      })}
    </div>
  );
}

/** The ceiling of a service that waits for one thing after another. Its inputs are in the URL. */
export function Calculator(): ReactNode {
  const query = useQuery();
  const textOf: TextOf = ({ key, initial }) => query.get(key) ?? initial;
  const count = Math.min(Math.max(Math.floor(Number(query.get('stages'))) || 1, 1), MOST_STAGES);
  const stages = choicesOf(count, query.get);
  const faultyOf = (fields: Field[], where = ''): string[] =>
    fields.filter((field) => problemWith(field, textOf(field))).map(({ label }) => `“${label}”${where}`);
  const faulty = [
    ...faultyOf(SERVICE_FIELDS),
    ...stages.flatMap((stage, index) =>
      faultyOf(stageFields(index, stage), count > 1 ? ` of stage ${index + 1}` : ''),
    ),
  ];
  const poolsBefore = (index: number): (readonly [string, string])[] =>
    stages
      .slice(0, index)
      .flatMap(({ poolOf }, at) =>
        poolOf === undefined ? [[`${at + 1}`, `stage ${at + 1}’s pool`] as const] : [],
      );
  useBrokenLinks().collectAnchor(CALCULATOR_ANCHOR);
  const form = useEarlyInput<HTMLFormElement>((element) => {
    const typed = [...element.querySelectorAll('input')].filter(
      (input) => input.value !== input.defaultValue,
    );
    query.set(Object.fromEntries(typed.map(({ name, value }) => [name, value])));
  });
  // Both stay in place, so that the focus is not lost at either end.
  const resize = (to: number, words: string): ReactNode => {
    const isPossible = to >= 1 && to <= MOST_STAGES;
    return (
      <button
        type="button"
        className={shared.textButton}
        aria-disabled={!isPossible}
        onClick={() => isPossible && query.set({ stages: `${to}` })}
      >
        {words}
      </button>
    );
  };

  return (
    <form
      ref={form}
      id={CALCULATOR_ANCHOR}
      autoComplete="off"
      className={`${bar.bar} ${styles.form}`}
      aria-label="Ceiling calculator"
      data-keys={KEYS}
      onSubmit={(event) => event.preventDefault()}
    >
      <Fields fields={SERVICE_FIELDS} textOf={textOf} />
      {stages.map(({ isHeld = false, poolOf }, index) => (
        <fieldset key={index}>
          <legend>Stage {index + 1}: a query, or a call to another service</legend>
          <Fields fields={stageFields(index, { poolOf })} textOf={textOf} />
          <div className={shared.controls}>
            {index > 0 && (
              <Select
                label="Takes its connection from"
                value={poolOf === undefined ? '' : `${poolOf + 1}`}
                options={[['', 'its own pool'], ...poolsBefore(index)]}
                onChange={(pool) => query.set({ [stageKey('pool', index)]: pool || undefined })}
              />
            )}
            {index < count - 1 && (
              <Toggle on={isHeld} onChange={(on) => query.set({ [stageKey('held', index)]: `${+on}` })}>
                Keeps its connection through the later stages, as in one transaction
              </Toggle>
            )}
          </div>
        </fieldset>
      ))}
      <div className={shared.controls}>
        {resize(count + 1, 'Add a stage')}
        {resize(count - 1, 'Remove the last')}
      </div>
      <p role="status" className={styles.result}>
        {faulty.length > 0 ? (
          <span className={shared.caution}>Correct {faulty.join(' and ')}.</span>
        ) : (
          <Bottleneck service={serviceOf(textOf, stages)} />
        )}
      </p>
    </form>
  );
}
