import { type ReactNode, useContext, useState } from 'react';
import { labelOf } from '#analysis';
import { requireVariantIn, scenarioOf } from '../../data/lookup.ts';
import type { ExplanationView, ProfileView } from '../../data/types.ts';
import { FoldedContext, More } from '../ui/More.tsx';
import { Select } from '../ui/Select.tsx';
import shared from '../ui/shared.module.css';
import { ColumnHeads } from '../ui/TableParts.tsx';
import { useStudy } from '../Study.tsx';
import { DifferenceGraph } from './DifferenceGraph.tsx';
import styles from './FlameGraph.module.css';

function Costs({ explanation: { names, lines, isByKind } }: { explanation: ExplanationView }): ReactNode {
  return (
    <>
      <table
        className={`${shared.figures} ${styles.costs}`}
        tabIndex={0}
        aria-label={`CPU of ${names.join(' and ')}`}
      >
        <ColumnHeads titles={['CPU time (µs)', 'Difference', ...names]} />
        <tbody>
          {lines.map(({ kind, name, library, subject, base, difference }, index) => (
            <tr key={index} data-cost={kind}>
              <th scope="row">
                {kind === 'function' ? <code>{name}</code> : isByKind ? name : `All of ${name}`}
                {library && <small className={shared.muted}>{library}</small>}
              </th>
              <td>{difference}</td>
              <td>{subject}</td>
              <td>{base}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className={styles.note}>
        Only differences beyond their sampling error (±) are listed. Time in the standard library and the
        kernel counts for the function that called it.
      </p>
    </>
  );
}

function Explained({ explanations }: { explanations: ExplanationView[] }): ReactNode {
  const { study, run } = useStudy();
  const titleOf = ({ names, cells: [{ scenario }] }: ExplanationView): string =>
    `${names.join(' against ')} (${labelOf(study.scenarios, scenario)})`;
  const isFolded = useContext(FoldedContext);
  const [chosen, setChosen] = useState('0');
  const shown = explanations[Number(chosen)] ?? explanations[0]!;
  const profiles = shown.cells.flatMap(
    ({ scenario, variant, load }) =>
      run?.profiles?.find(
        (each) => each.scenario === scenario && each.variant === variant && each.load === load,
      ) ?? [],
  );
  return (
    <div data-why>
      {explanations.length > 1 && (
        <Select
          label="Compare"
          value={chosen}
          options={explanations.map((each, index) => [String(index), titleOf(each)])}
          onChange={setChosen}
        />
      )}
      <p>{shown.sentences.join(' ')}</p>
      {shown.lines.length > 0 && <Costs explanation={shown} />}
      {profiles.length === 2 && !shown.isByKind && !isFolded && (
        <DifferenceGraph key={chosen} explanation={shown} profiles={profiles as [ProfileView, ProfileView]} />
      )}
    </div>
  );
}

/** The first cause in a line, and the rest one click away. */
function Folded({ explanations }: { explanations: ExplanationView[] }): ReactNode {
  if (explanations.length === 0) return null;
  const ordered = explanations.toSorted((a, b) => Number(!a.headline) - Number(!b.headline));
  const { headline } = ordered[0]!;
  return (
    <More title={<span className={styles.cause}>Where the time went{headline && `: ${headline}`}</span>}>
      <Explained explanations={ordered} />
    </More>
  );
}

export function WhyOfClaim({ claim }: { claim: string }): ReactNode {
  const { run } = useStudy();
  return <Folded explanations={run?.explanations?.filter(({ claims }) => claims.includes(claim)) ?? []} />;
}

interface WhyProps {
  scenario?: string;
  /** By default, every variant and its baseline that no claim compares. */
  variants?: [string, string];
}

/** What accounts for the difference between a variant and its baseline. */
export function Why({ scenario, variants }: WhyProps): ReactNode {
  const { study, run } = useStudy();
  const declared = scenario === undefined ? undefined : scenarioOf(study, scenario);
  if (declared) variants?.forEach((each) => requireVariantIn(declared, each));
  const isWanted = ({ cells, claims }: ExplanationView): boolean =>
    cells.every((cell) => cell.scenario === (scenario ?? cell.scenario)) &&
    (variants
      ? variants.every((name) => cells.some(({ variant }) => variant === name))
      : claims.length === 0);
  return <Folded explanations={run?.explanations?.filter(isWanted) ?? []} />;
}
