DROP TABLE charges;
CREATE TABLE charges (
    quarter INTEGER, kind {text}, person {text}, agent {text}, model {text}, project {text},
    branch {text}, session {text}, subagent_type {text}, effort {text}, payer {text},
    counter {text}, charge {text}, name {text}, detail {text},
    requests BIGINT, tokens BIGINT, new_tokens BIGINT, cost_micro BIGINT, cost_pico BIGINT,
    -- Neighbours differ in the first few of these, so comparing two keys is quick.
    PRIMARY KEY (
        quarter, person, detail, name, charge,
        session, kind, agent, model, project, branch, subagent_type, effort, payer, counter
    )
) {clustered};
