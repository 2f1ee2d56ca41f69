// Record types that hold nothing to store, or repeat what another record holds.
const names = (text: string) => new Set<unknown>(text.split(/\s+/));

export const IGNORED_RECORDS = names('world_state inter_agent_communication inter_agent_communication_metadata');

export const IGNORED_ITEMS = names(
  `reasoning additional_tools ghost_snapshot agent_message compaction compaction_summary compaction_trigger
  context_compaction image_generation_call other`,
);

export const IGNORED_EVENTS = names(
  `agent_reasoning agent_reasoning_raw_content agent_reasoning_section_break background_event
  collab_agent_interaction_end collab_agent_spawn_end collab_close_end collab_resume_end collab_waiting_end
  context_compacted dynamic_tool_call_request exec_command_begin exited_review_mode guardian_assessment
  image_generation_end item_started mcp_tool_call_begin patch_apply_begin session_configured stream_error
  sub_agent_activity thread_goal_updated turn_diff undo_completed view_image_tool_call warning web_search_end
  Reasoning ContextCompaction HookPrompt WebSearch ImageView ImageGeneration CollabAgentToolCall SubAgentActivity
  ExitedReviewMode Sleep`,
);
