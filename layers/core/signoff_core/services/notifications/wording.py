"""The words of mails and chat cards, in English and Chinese."""

from typing import Literal, TypeAlias

from signoff_core.model.people import User

Language: TypeAlias = Literal["en", "zh"]

_NEW_TASK = (("To do", "待办"), ("This request is waiting for you.", "此申请正在等待你处理。"))
HEADLINES = {
    "task.created": _NEW_TASK,
    "task.opened": _NEW_TASK,
    "resubmit": (
        ("Returned", "已退回"),
        ("Your request was returned for you to correct.", "你的申请已退回，请修改后重新提交。"),
    ),
    "task.reminded": (("Overdue", "已超时"), ("Your task on this request is overdue.", "你在此申请中的任务已超时。")),
    "task.urged": (("Urgent", "催办"), ("You are asked to deal with this request soon.", "请尽快处理此申请。")),
    "instance.copied": (
        ("For your information", "抄送"),
        ("This request was copied to you. You need not act on it.", "此申请已抄送给你，无需处理。"),
    ),
    "instance.approved": (("Approved", "已通过"), ("Your request was approved.", "你的申请已通过。")),
    "instance.rejected": (("Rejected", "已拒绝"), ("Your request was rejected.", "你的申请已被拒绝。")),
    "instance.cancelled": (("Cancelled", "已取消"), ("Your request was cancelled.", "你的申请已被取消。")),
    "instance.failed": (("Failed", "已失败"), ("Your request could not be completed.", "你的申请未能完成。")),
    "instance.returned": (
        ("Returned", "已退回"),
        ("Your request went back to an earlier step.", "你的申请已退回到之前的节点。"),
    ),
    "approvals.voided": (
        ("Approvals voided", "审批已作废"),
        ("Your request was changed, so it needs its approvals again.", "你的申请内容有变更，需要重新审批。"),
    ),
    "comment.added": (
        ("Mentioned", "有人提到你"),
        ("A comment on this request mentions you.", "此申请的评论中提到了你。"),
    ),
    "incident.opened": (
        ("Stuck", "流程异常"),
        ("This request cannot go on until a manager of its process steps in.", "此申请无法继续，需要流程管理员处理。"),
    ),
    "test": (("Test", "测试"), ("Signoff can reach you here.", "Signoff 可以在这里通知你。")),
}
"""By event type, a label for the subject and a sentence."""

_WORDS = {
    "number": ("Number", "编号"),
    "requester": ("Requester", "申请人"),
    "step": ("Step", "节点"),
    "due": ("Due", "截止时间"),
    "assignee": ("For", "处理人"),
    "yes": ("Yes", "是"),
    "no": ("No", "否"),
    "open": ("Open in Signoff", "在 Signoff 中打开"),
    "approve": ("Approve", "同意"),
    "reject": ("Reject", "拒绝"),
    "comment": ("Comment", "意见"),
    "digest": ("Your daily digest", "每日摘要"),
    "more": ("There is more in Signoff.", "更多内容请在 Signoff 中查看。"),
    "settings": ("Choose how you are told", "通知设置"),
    "approved": ("You approved this.", "你已同意。"),
    "rejected": ("You rejected this.", "你已拒绝。"),
    "closed": ("This task is no longer waiting for you.", "此任务已无需你处理。"),
    "not_yours": ("Nothing was decided: this task is someone else's.", "未做任何处理：这不是你的任务。"),
    "is_closed": ("Nothing was decided: this task is no longer waiting for you.", "未做任何处理：此任务已无需你处理。"),
    "changed": (
        "Nothing was decided: the request has changed. Please read it again.",
        "未做任何处理：申请已变更，请重新查看。",
    ),
    "needs_comment": ("Nothing was decided: this step needs a comment.", "未做任何处理：此节点需要填写意见。"),
    "refused": (
        "Nothing was decided. Open the task in Signoff to see why.",
        "未做任何处理。请在 Signoff 中打开任务查看原因。",
    ),
    "code_subject": ("Your Signoff sign-in code", "你的 Signoff 登录验证码"),
    "code": (
        "{name},\n\nType this code where you asked to sign in:\n\n{code}\n\n"
        "It works once, for {minutes} minutes. Give it to nobody. If you did not ask for it, ignore this mail.\n",
        "{name}：\n\n请在登录页面输入此验证码：\n\n{code}\n\n"
        "验证码在 {minutes} 分钟内有效，只能使用一次。请勿告诉他人。如果不是你本人的操作，请忽略此邮件。\n",
    ),
    "invitation_subject": ("You are invited to Signoff", "邀请你使用 Signoff"),
    "invitation": (
        "{name},\n\n{inviter} invites you to Signoff, where you can send requests and approve them. "
        "Sign in here:\n\n{link}\n",
        "{name}：\n\n{inviter}邀请你使用 Signoff 发起和审批申请。请在此登录：\n\n{link}\n",
    ),
    "administrator": ("An administrator", "管理员"),
}


def language_of(user: User) -> Language:
    return "zh" if (user.locale or "").lower().startswith("zh") else "en"


def word(key: str, language: Language) -> str:
    return _WORDS[key][language == "zh"]


def headline(kind: str, language: Language) -> tuple[str, str]:
    label, sentence = HEADLINES[kind]
    return label[language == "zh"], sentence[language == "zh"]
