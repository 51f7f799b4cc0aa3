import { type ReactNode, createContext, useContext } from 'react';
import { requireName } from '../../data/lookup.ts';
import { useEarlyInput } from '../../hooks/useEarlyInput.ts';
import { useQuery } from '../../hooks/useQuery.ts';
import { inside } from '../Study.tsx';
import styles from './Questions.module.css';

interface Question {
  ask: string;
  /** Their words, by the value that stands in the URL. The first is the default. */
  answers: Record<string, string>;
  /** It is asked only after this answer to an earlier question. Unasked, it has its default answer. */
  after?: [question: string, answer: string];
}

type Answered = Record<string, Question & { answer: string }>;

const AnswersContext = createContext<Answered | undefined>(undefined);

/** A few questions, by their keys in the URL, and below them the passages that follow from the answers. */
export function Questions({
  questions,
  children,
}: {
  questions: Record<string, Question>;
  children: ReactNode;
}): ReactNode {
  const query = useQuery();
  const answered: Answered = {};
  const isAsked = ({ after }: Question): boolean => !after || answered[after[0]]?.answer === after[1];
  for (const [key, question] of Object.entries(questions)) {
    const values = Object.keys(question.answers);
    const given = values.find((value) => isAsked(question) && value === query.get(key));
    answered[key] = { ...question, answer: given ?? values[0]! };
  }
  const form = useEarlyInput<HTMLFormElement>((element) => {
    const chosen = [...element.querySelectorAll('input')].filter(
      (input) => input.checked && !input.defaultChecked,
    );
    query.set(Object.fromEntries(chosen.map(({ name, value }) => [name, value])));
  });
  const asked = Object.entries(answered).filter(([, question]) => isAsked(question));
  return (
    <>
      <form
        ref={form}
        autoComplete="off"
        className={styles.questions}
        aria-label="About your service"
        data-keys={Object.keys(questions).join(' ')}
      >
        {asked.map(([key, { ask, answers, answer }]) => (
          <fieldset key={key}>
            <legend>{ask}</legend>
            {Object.entries(answers).map(([value, words]) => (
              <label key={value}>
                <input
                  type="radio"
                  name={key}
                  value={value}
                  checked={value === answer}
                  onChange={() => query.set({ [key]: value })}
                />
                {words}
              </label>
            ))}
          </fieldset>
        ))}
      </form>
      <section className={styles.result} aria-label="Our recommendation" aria-live="polite">
        <AnswersContext value={answered}>{children}</AnswersContext>
      </section>
    </>
  );
}

/** Shown where each question that it names has one of the answers given, with spaces between them. */
export function When({
  children,
  ...wanted
}: {
  children: ReactNode;
  [question: string]: unknown;
}): ReactNode {
  const answered = inside('<Questions>', useContext(AnswersContext));
  const matches = Object.entries(wanted).map(([key, values]) => {
    requireName('<Questions>', 'question', key, Object.keys(answered));
    const { answers, answer } = answered[key]!;
    const accepted = String(values).split(' ');
    for (const value of accepted) requireName(`Question "${key}"`, 'answer', value, Object.keys(answers));
    return accepted.includes(answer);
  });
  return matches.every(Boolean) ? children : null;
}
