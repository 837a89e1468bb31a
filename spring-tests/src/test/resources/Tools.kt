// Compiled by KotlinIT.
import dev.chela.mcp.schema.Param
import dev.chela.mcp.server.Tool
import java.util.Optional
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.Deferred
import kotlinx.coroutines.flow.flowOf

data class Query(val q: String, val limit: Int = 10, val tag: String? = null)
class Late { lateinit var name: String }
class Form { var state: String = "draft" }
sealed interface Choice { data object All : Choice }
enum class Order { UP }
@JvmInline value class Id(val text: String)
data class Owned(val id: Id)
@JvmRecord data class Point(val x: Int)
@JvmRecord data class Loose(val tag: String?)

interface Base { fun f(limit: Int = 10): Int }
interface Remote { suspend fun find(q: String): String }

class Suspending { @Tool(description = "-") suspend fun f(q: String) = q }
class Defaulted { @Tool(description = "-") fun f(q: String, limit: Int = 10) = q }
class Inheriting : Base { @Tool(description = "-") override fun f(limit: Int) = limit }
class Static { companion object { @JvmStatic @Tool(description = "-") fun f(n: Long = 1) = n } }
class NullableText { @Tool(description = "-") fun f(n: Long, q: String, tag: String?) = q }
class NullableResult { @Tool(description = "-") fun f(): Query? = null }
class ValueParameter { @Tool(description = "-") fun f(id: Id) = 1 }
class ValueResult { @Tool(description = "-") fun f() = UInt.MAX_VALUE }
class ValueElements { @Tool(description = "-") fun f() = listOf(Id("a")) }
class ValueProperty { @Tool(description = "-") fun f() = Owned(Id("a")) }
class DataParameter { @Tool(description = "-") fun f(queries: List<Query>) = 1 }
class LateParameter { @Tool(description = "-") fun f(late: Late) = 1 }
class SealedParameter { @Tool(description = "-") fun f(choice: Choice) = 1 }
class RecordParameter { @Tool(description = "-") fun f(loose: Loose) = 1 }
class Flowing { @Tool(description = "-") fun f() = flowOf("a") }
class Sequenced { @Tool(description = "-") fun f() = sequenceOf("a") }
class Deferring { @Tool(description = "-") fun f(): Deferred<String> = CompletableDeferred("a") }

class Plain {
  @Tool(description = "-")
  fun find(q: String, order: Order, tag: Optional<String>, @Param(defaultValue = "10") limit: Int?) =
    Query("$q $order ${tag.orElse("none")}", limit!!)

  @Tool(description = "-")
  fun save(point: Point, form: Form): String? = "${point.x} ${form.state}"

  fun find(q: String?, other: Int = 1) = q
}
