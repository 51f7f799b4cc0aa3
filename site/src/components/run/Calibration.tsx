import { Fragment, type ReactNode } from 'react';
import { requireName } from '../../data/lookup.ts';
import type { CalibrationCheckView, CalibrationData } from '../../data/types.ts';
import { withUnit } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { InlineAmount, NotMeasured } from '../study/Figure.tsx';
import bar from './RunBar.module.css';
import { Commit, Machine } from './Machine.tsx';

interface WithData {
  /** Added at build time, by plugin/attach-data.ts. */
  data: CalibrationData;
}

function checkOf({ names, newest }: CalibrationData, name: string): CalibrationCheckView | undefined {
  if (newest) requireName('The calibration', 'check', name, Object.keys(names));
  return newest?.checks.find((check) => check.name === name);
}

function Check({ check }: { check: CalibrationCheckView }): ReactNode {
  return (
    <section id={`check-${check.name}`} aria-label={check.title}>
      <p>
        <strong>{check.title}.</strong> {check.method}
      </p>
      <table className={shared.stacked}>
        <thead>
          <tr>
            <th scope="col">Figure</th>
            <th scope="col">Measured (95% interval)</th>
            <th scope="col">Target</th>
            <th scope="col">Result</th>
          </tr>
        </thead>
        <tbody>
          {check.figures.map((figure) => (
            <tr key={figure.name}>
              <th scope="row">{figure.label}</th>
              <td data-label="Measured">
                <InlineAmount amount={figure} unit={figure.unit} interval />
              </td>
              <td data-label="Target">{figure.target ? withUnit(figure.target, figure.unit) : null}</td>
              <td>
                {figure.met !== undefined && (
                  <span className={shared.badge} data-met={figure.met}>
                    {figure.met ? 'Met' : 'Missed'}
                  </span>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {check.apart && (
        <p className={shared.muted}>
          Measured apart from the rest, on {check.apart.date}
          <Commit of={check.apart} />: {check.apart.machine}.
        </p>
      )}
    </section>
  );
}

/** One check of the newest calibration or, without `check`, its machine and every check. */
export function Calibration({ data, check }: WithData & { check?: string }): ReactNode {
  const { newest } = data;
  if (!newest) {
    return (
      <p className={shared.muted}>
        No calibration has been published. To make one: <code>npm run bench -- calibrate</code>
      </p>
    );
  }
  if (check !== undefined) {
    const found = checkOf(data, check);
    return found ? (
      <Check check={found} />
    ) : (
      <p>
        <NotMeasured />
      </p>
    );
  }
  return (
    <>
      <CalibrationMachine data={data} />
      {newest.checks.map((each) => (
        <Check key={each.name} check={each} />
      ))}
    </>
  );
}

function Tally({ checks }: { checks: CalibrationCheckView[] }): ReactNode {
  const results = checks.flatMap(({ figures }) => figures.flatMap(({ met }) => met ?? []));
  const missed = checks.filter(({ figures }) => figures.some(({ met }) => met === false));
  return (
    <p data-tally>
      It meets {results.filter(Boolean).length} of its {results.length} targets.
      {missed.map(({ name, title }, index) => (
        <Fragment key={name}>
          {index === 0 ? ' The misses are under ' : ', '}“<a href={`#check-${name}`}>{title}</a>”
        </Fragment>
      ))}
      {missed.length > 0 && '.'}
    </p>
  );
}

/** When and where the newest calibration was made, and which targets it missed. */
export function CalibrationMachine({ data: { newest } }: WithData): ReactNode {
  if (!newest) return null;
  return (
    <>
      <section className={bar.bar} aria-label="The calibration shown">
        Calibrated on {newest.date}
        <Commit of={newest} />
        <Machine of={newest} />
      </section>
      <Tally checks={newest.checks} />
    </>
  );
}

interface CalibrationFigureProps extends WithData {
  check: string;
  name: string;
  interval?: boolean;
}

/** One number of the newest calibration, inside a sentence. */
export function CalibrationFigure({ data, check, name, interval }: CalibrationFigureProps): ReactNode {
  const figure = checkOf(data, check)?.figures.find((each) => each.name === name);
  if (data.newest) requireName(`Calibration check "${check}"`, 'figure', name, data.names[check] ?? []);
  return <InlineAmount amount={figure} unit={figure?.unit ?? ''} interval={interval} />;
}
