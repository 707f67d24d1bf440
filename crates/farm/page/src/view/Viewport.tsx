import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Vec3 } from "../protocol";
import { complain, message, waiting } from "../server";
import { FramePicture } from "../steps/Frames";
import { Action } from "../ui/controls";
import { useKey } from "../ui/keys";
import { corners, handle, isSeeThrough, mode, shownFrame, tool } from "../workspace";
import "./helpers";
import { Overlay } from "./Overlay";
import { finishOutline } from "./pointer";
import { frameAll, mount, VIEWS } from "./stage";

function ViewButton({ name, from }: { name: string; from: Vec3 }): JSX.Element {
  const look = (direction: Vec3) => {
    corners.value = [];
    frameAll(direction);
  };
  const [key, [x, y, z]] = [name.charAt(0), from];
  useKey(`Shift+${key}`, () => look(name === "Top" ? [x, y, -z] : [-x, -y, -z]));
  return (
    <Action keys={key} run={() => look(from)} title="With Shift: from the opposite side">
      {name}
    </Action>
  );
}

function OutlineKeys(): JSX.Element {
  return (
    <>
      <Action keys="Enter" run={finishOutline} disabled={corners.value.length < 3}>
        Cut
      </Action>
      <Action keys="Backspace" run={() => (corners.value = corners.value.slice(0, -1))}>
        Back
      </Action>
    </>
  );
}

function Hint(): JSX.Element {
  if (tool.value) {
    return (
      <div class="hint active">
        <span>{tool.value.hint}</span>
        {tool.value.picks === "outline" && <OutlineKeys />}
        <Action keys="Escape" run={() => (tool.value = null)}>
          Cancel
        </Action>
      </div>
    );
  }
  const text = shownFrame.value
    ? "Click the object in the picture to pose the model on it"
    : handle.value && mode.value
      ? "Drag the handles, or step by 1 mm or 1°: ← → y · ↑ ↓ z · PgUp PgDn x · with Shift by 10"
      : "Drag to orbit · right-drag to pan · scroll to zoom · click a part to select it";
  return <div class="hint">{text}</div>;
}

export function Message(): JSX.Element | null {
  const shown = message.value;
  return (
    shown && (
      <div class={shown.isError ? "message error" : "message"} role={shown.isError ? "alert" : "status"}>
        <span>{shown.text}</span>
        <Action run={() => (message.value = null)} title="Dismiss">
          ×
        </Action>
      </div>
    )
  );
}

export function Viewport(): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    try {
      if (host.current) mount(host.current);
    } catch {
      complain("this browser gives the page no WebGL: turn on its hardware acceleration, or use another");
    }
  }, []);
  return (
    <div class={tool.value ? "viewport picking" : "viewport"}>
      <div class="canvas" ref={host} />
      <Overlay />
      <div class="views">
        {Object.entries(VIEWS).map(([name, from]) => (
          <ViewButton key={name} name={name} from={from} />
        ))}
        <Action keys="X" run={() => (isSeeThrough.value = !isSeeThrough.value)} pressed={isSeeThrough.value}>
          X-ray
        </Action>
      </div>
      {shownFrame.value && <FramePicture name={shownFrame.value} />}
      {waiting.value > 0 && <div class="progress" />}
      <Message />
      <Hint />
    </div>
  );
}
