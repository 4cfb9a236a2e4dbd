// The entry point of the script that `World` installs in each document.

import { untilBusy } from "../tab/js/accessibility.js";
import { bridgeTo, unknown } from "../tab/js/bridge.js";
import { setWheelListeners } from "../tab/js/element_state.js";
import { focusedSecret, isConcealed, keepSecret } from "../tab/js/secrets.js";
import { nodeCount } from "../tab/js/shadow_roots.js";
import { isPainting, setLongestWatch, stillTyping } from "../tab/js/timers.js";
import { addTag } from "../additions/js/tags.js";
import { readClipboard, writeClipboard } from "../contexts/js/clipboard.js";
import { formatsWith } from "../emulation/js/locale.js";
import {
  databaseNames, databaseRead, databaseWrite, storageLoad, storageText,
} from "../contexts/js/indexed_db.js";
import { storageChange, storageItems } from "../contexts/js/storage.js";
import { hasEdits } from "../contexts/js/unsaved_edits.js";
import { domFacts } from "../snapshots/js/dom_facts.js";
import { outline, place } from "../snapshots/js/dom_nodes.js";
import { pageSize } from "../snapshots/js/page_size.js";
import { identify } from "../snapshots/js/states.js";
import { beforeTree, domFactsAfterTree } from "../snapshots/js/tree_race.js";
import { walkResult, walkTree } from "../snapshots/js/walk_rows.js";
import { fieldState, layerOver } from "../elements/js/field_state.js";
import { areVisible, findElements, haveText, placesOf } from "../elements/js/find.js";
import {
  contentQuad, hitTest, isStill, measure, readiness, scrollTo,
} from "../elements/js/hit_test.js";
import {
  attribute, boundingQuad, innerHtml, innerText, ownDocument, responseStatus, textContent, title,
} from "../elements/js/read.js";
import { borderOf } from "../tab/js/geometry.js";
import {
  anchors, areOnTop, blockAround, planBox, planElements, quadAround, stillSays, viewportSize,
} from "../regions/js/regions.js";
import {
  afterTrackedRead, planChanges, startTracking, stopTracking,
} from "../changes/js/change_tracker.js";
import { childrenOfEach } from "../changes/js/sections.js";
import {
  arm, armIfPlain, clickOutcome, disarm, heldCount, untilInputIsTaken, wasPressed, wasSwallowed,
} from "../actions/js/click_guard.js";
import {
  dragIsAimed, dragMoves, dragOutcome, endDrag, gestureBegins, gestureIsOver, gestureZoom,
  isDragOver, nearestPosition, watchDrag,
} from "../actions/js/drag.js";
import { askForContextMenu, endFingers, watchFingers } from "../actions/js/fingers.js";
import {
  allowsDrop, dispatchFileDrag, dropReachedInput, endDrop, looksClickable, watchDrop,
} from "../actions/js/file_drop.js";
import { copySelection, hasAppleKeys, hasFormattedBlocks, paste } from "../actions/js/editors.js";
import {
  dropFocus, guardKeys, keysArrived, readBack, releaseKeys, selectText, setValue, takeFocus,
  textAcrossBoxes, trackPoint, tryValue,
} from "../actions/js/fields.js";
import {
  choose, comboboxIn, isFocusLost, isList, isListHidden, isOpen, listState, notePlace, openerOf,
  optionsOf, searchField, selectOf, shownChoice, shownInPlace, takesSeveral, timesShown,
} from "../actions/js/options.js";
import { hasUndrawnOptions, scrollOptions } from "../actions/js/option_scroll.js";
import { valueText } from "../actions/js/slider.js";
import {
  contentPlaces, keepScrollAround, noteMovedByWheel, restoreScrollAround, scrollArea, scrollsItself,
  waitForFrame, wheelArea,
} from "../actions/js/scroll.js";
import { startWatching, stopWatching, watchNewRoots, watched } from "../actions/js/settle.js";
import {
  addFileBytes, announceFiles, beginUpload, endUpload, givenSizes, putFiles, triedFiles,
  watchFiles,
} from "../actions/js/upload.js";
import {
  answerAgain, answerToKeys, awaitAnswer, comeBack, hasEchoed, hasMovedText, isInSameRow, keysSent,
  leave, stopAnswer, watchAnswer,
} from "../actions/js/value_kept.js";
import { areInRecord, selectorInputs } from "../chains/js/selector_inputs.js";
import { stopAwaitingClick, untilClicked } from "../chains/js/wait_for_click.js";
import {
  pictureBoxes, pictureCentre, pictureCompose, pictureCut, pictureFromTop, pictureIsForeign,
  pictureIsVisible, pictureLayOut, pictureLoadImages, picturePainted, pictureReveal,
  pictureScrollBack, pictureStay, pictureUncovered,
} from "../screenshots/js/annotate.js";
import { canvasCopy, canvasShows } from "../visual/js/canvas.js";
import {
  underlying, underlyingCentre, underlyingFocus, underlyingIsConnected, underlyingNeighbourhood,
  underlyingStrayField,
} from "../visual/js/element_at.js";
import { appearances, areObscured, wirings } from "../discovery/js/appearance.js";
import {
  forgetPath, isPageCovered, isPathItem, markPath, pathItems, pathNames,
} from "../discovery/js/menu_items.js";
import { focusTreeRow, isBehindMenu, isStillClosed } from "../discovery/js/menu_state.js";
import {
  fieldParts, shownChoices, shownErrors, shownFields, shownSlides,
} from "../extraction/js/forms.js";
import { readTableAtRest, scrollTable, shownTables } from "../extraction/js/tables.js";
import { priceLines } from "../extraction/js/prices.js";
import { holds, shownHeadings } from "../extraction/js/text.js";
import { shownText } from "../tracing/js/shown_text.js";
import { clickWiring } from "../explore/js/wiring.js";
import { ariaItems, roleByTag } from "../aria/js/aria_tree.js";
import { auditFacts } from "../audit/js/audit_facts.js";
import { loneSelectors } from "../audit/js/lone_selectors.js";
import { answersOf, smallAncestors } from "../assertions/js/assertions.js";

// What Python may call, by the name that it gives to `World.call`.
const functions = {
  // tab
  unknown,
  keepSecret,
  isConcealed,
  focusedSecret,
  nodeCount,
  untilBusy,
  // emulation
  formatsWith,
  // contexts
  readClipboard,
  writeClipboard,
  databaseNames,
  databaseRead,
  databaseWrite,
  storageText,
  storageLoad,
  storageItems,
  storageChange,
  hasEdits,
  // snapshots
  domFacts,
  place,
  outline,
  pageSize,
  identify,
  beforeTree,
  domFactsAfterTree,
  walkTree,
  walkResult,
  // elements
  field: fieldState,
  layerOver,
  find: findElements,
  haveText,
  placesOf,
  areVisible,
  readiness,
  measure,
  scrollTo,
  isStill,
  hitTest,
  contentQuad,
  document: ownDocument,
  title,
  status: responseStatus,
  innerText,
  innerHtml,
  textContent,
  attribute,
  boundingQuad,
  borderOf,
  // regions
  planElements,
  planBox,
  anchors,
  blockAround,
  stillSays,
  quadAround,
  viewportSize,
  areOnTop,
  // changes
  startTracking,
  afterTrackedRead,
  planChanges,
  stopTracking,
  childrenOfEach,
  // actions
  arm,
  armIfPlain,
  clickOutcome,
  wasPressed,
  wasSwallowed,
  heldCount,
  disarm,
  untilInputIsTaken,
  isPainting,
  watchDrag,
  nearestPosition,
  dragMoves,
  dragIsAimed,
  gestureBegins,
  gestureIsOver,
  gestureZoom,
  watchFingers,
  askForContextMenu,
  endFingers,
  isDragOver,
  dragOutcome,
  endDrag,
  readBack,
  takeFocus,
  dropFocus,
  selectText,
  stillTyping,
  guardKeys,
  keysArrived,
  releaseKeys,
  tryValue,
  setValue,
  trackPoint,
  options: optionsOf,
  isOpen,
  takesSeveral,
  comboboxIn,
  isFocusLost,
  searchField,
  isList,
  isListHidden,
  selectOf,
  choose,
  scrollOptions,
  hasUndrawnOptions,
  listState,
  shownChoice,
  notePlace,
  shownInPlace,
  timesShown,
  valueText,
  opener: openerOf,
  scroll: scrollArea,
  scrollsItself,
  wheelArea,
  contentPlaces,
  noteMovedByWheel,
  keepScrollAround,
  restoreScrollAround,
  setWheelListeners,
  nextFrame: waitForFrame,
  startWatching,
  watchNewRoots,
  watched,
  stopWatching,
  beginUpload,
  triedFiles,
  addFileBytes,
  putFiles,
  announceFiles,
  watchFiles,
  givenSizes,
  endUpload,
  looksClickable,
  watchDrop,
  allowsDrop,
  dispatchFileDrag,
  dropReachedInput,
  endDrop,
  isInSameRow,
  watchAnswer,
  stopAnswer,
  answer: awaitAnswer,
  answerAgain,
  answerToKeys,
  keysSent,
  leave,
  comeBack,
  hasMovedText,
  textAcrossBoxes,
  hasEchoed,
  paste,
  copySelection,
  hasAppleKeys,
  hasFormattedBlocks,
  // chains
  evidence: selectorInputs,
  areInRecord,
  untilClicked,
  stopAwaitingClick,
  // screenshots
  pictureCut,
  pictureUncovered,
  pictureBoxes,
  pictureIsVisible,
  pictureReveal,
  pictureFromTop,
  pictureCentre,
  pictureLoadImages,
  pictureIsForeign,
  pictureLayOut,
  pictureStay,
  pictureScrollBack,
  picturePainted,
  pictureCompose,
  // visual
  canvasCopy,
  canvasShows,
  underlying,
  underlyingCentre,
  underlyingNeighbourhood,
  underlyingIsConnected,
  underlyingFocus,
  underlyingStrayField,
  // discovery
  appearances,
  wirings,
  areObscured,
  markPath,
  forgetPath,
  pathItems,
  pathNames,
  isPathItem,
  isStillClosed,
  isBehindMenu,
  focusTreeRow,
  isPageCovered,
  // extraction
  shownChoices,
  shownSlides,
  fieldParts,
  shownFields,
  shownErrors,
  shownTables,
  readTableAtRest,
  scrollTable,
  priceLines,
  holds,
  shownHeadings,
  // additions
  addTag,
  // tracing
  shownText,
  // explore
  clickWiring,
  // audit
  auditFacts,
  loneSelectors,
  // aria
  ariaItems,
  roleByTag,
  // assertions
  answersOf,
  smallAncestors,
};

/** @param {number} longestWatchMs */
export function start(longestWatchMs) {
  setLongestWatch(longestWatchMs);
  return bridgeTo(functions);
}
