// The pieces that an answer is made of.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Answer, Problem, Sentence, Table } from "../engine/protocol";
import { goTo } from "../text/editor";

/** Below this many pixels, the lettering of the wide drawing is too small. */
const WIDE_CHART = 540;

/** munus puts keys and formulas between backticks. */
export function Words({ text }: { text: string }) {
  return <>{text.split(/`([^`]+)`/).map((part, at) => (at % 2 === 1 ? <code>{part}</code> : part))}</>;
}

export function Finding({ sentence }: { sentence: Sentence }) {
  return (
    <>
      {sentence.map((part) =>
        "words" in part ? <Words text={part.words} /> : <span class="range">({part.range})</span>,
      )}
    </>
  );
}

export function Chart({ chart }: { chart: Answer["charts"][number] }) {
  const figure = useRef<HTMLDivElement>(null);
  const [isWide, setWide] = useState(innerWidth >= WIDE_CHART);
  useLayoutEffect(() => {
    const holder = figure.current!;
    const measure = () => holder.clientWidth > 0 && setWide(holder.clientWidth >= WIDE_CHART);
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    observer.observe(holder);
    measure();
    return () => observer.disconnect();
  }, []);
  // The engine draws the SVG, and escapes the users' text in it.
  return (
    <div
      ref={figure}
      class={isWide ? "chart" : "chart narrow"}
      role="img"
      aria-label={chart.title}
      dangerouslySetInnerHTML={{ __html: isWide ? chart.wide : chart.narrow }}
    />
  );
}

/** An interval after a figure stands back, and may take a line of its own. */
function Figure({ cell }: { cell: string }) {
  const [figure, interval] = cell.split(/ (?=\([^(]* to [^(]*\)$)/);
  return (
    <>
      {figure} {interval && <span class="range">{interval}</span>}
    </>
  );
}

export function Figures({ table }: { table: Table }) {
  return (
    <div class="figures-table" role="group" aria-label={table.title || "Figures"} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {table.columns.map(({ heading, holds }) =>
              heading ? (
                <th scope="col" class={`holds-${holds}`}>
                  {heading}
                </th>
              ) : (
                <td />
              ),
            )}
          </tr>
        </thead>
        <tbody>
          {table.rows.map((row) => (
            <tr>
              {row.map((cell, at) => (
                <td class={`holds-${table.columns[at]?.holds ?? "words"}`}>
                  {table.columns[at]?.holds === "figures" ? <Figure cell={cell} /> : <Words text={cell} />}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Story({ lines }: { lines: Answer["story"] }) {
  return (
    <ol class="story" aria-label="The story" tabIndex={0}>
      {lines.map(({ depth, text }) => (
        <li class={depth === 0 ? "outermost" : ""} style={{ marginLeft: `${depth}em` }}>
          {text}
        </li>
      ))}
    </ol>
  );
}

const MOST_PROBLEMS = 5;
const capitalised = (text: string) =>
  text.replace(/^(?!munus)[a-z]+(?= )/, (word) => word.charAt(0).toUpperCase() + word.slice(1));

export function Problems({ problems }: { problems: Problem[] }) {
  return (
    <ul class="problem-list">
      {problems.slice(0, MOST_PROBLEMS).map(({ cause, help, span, where }) => (
        <li>
          <div class="grows">
            <p class="cause">
              <Words text={capitalised(cause)} />
            </p>
            {help && (
              <p class="remedy">
                <Words text={capitalised(help)} />
              </p>
            )}
            {where && <p class="small">{where}</p>}
          </div>
          {span && <button onClick={() => goTo(span)}>Show it in the text</button>}
        </li>
      ))}
      {problems.length > MOST_PROBLEMS && <li class="small">And {problems.length - MOST_PROBLEMS} more.</li>}
    </ul>
  );
}
